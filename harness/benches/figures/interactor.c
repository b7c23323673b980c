/* Plays the judge's side of the protocol in baseline.c, on 1..MAX. */
#include <stdio.h>

#ifndef MAX
#define MAX 360
#endif

int main(int argc, char **argv) {
    long secret, guess;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%ld", &secret) != 1) return 1;
    printf("1 %d\n", MAX);
    fflush(stdout);
    while (scanf("%ld", &guess) == 1) {
        printf("%d\n", (guess > secret) - (guess < secret));
        fflush(stdout);
        if (guess == secret) return 42;
    }
    return 43;
}
