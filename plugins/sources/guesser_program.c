/* A guesser as a program: it halves the open range with each guess. Print anything else to stderr. */
#include <stdio.h>
#include <string.h>

int main(void) {
    long long low, high;
    char reply[16];
    if (scanf("%lld %lld", &low, &high) != 2) return 1;
    for (;;) {
        /* Unsigned, because high - low can overflow. */
        long long guess = low + (long long)(((unsigned long long)high - low) / 2);
        printf("%lld\n", guess);
        fflush(stdout); /* Or the judge never sees the guess. */
        if (scanf("%15s", reply) != 1) return 1;
        if (strcmp(reply, "lower") == 0) {
            high = guess - 1;
        } else if (strcmp(reply, "higher") == 0) {
            low = guess + 1;
        } else {
            return 0;
        }
    }
}
