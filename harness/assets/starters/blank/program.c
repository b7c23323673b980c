/* A program that talks with the judge in lines. Print anything else to stderr. */
#include <stdio.h>

int main(void) {
    /* Read and print what the statement says. Flush each line, or the judge never sees it:
     *
     *   printf("%d\n", question);
     *   fflush(stdout);
     *   scanf("%d", &reply);
     */
    return 0;
}
