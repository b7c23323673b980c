/* Compares every pair: 10 comparisons. */
#include <stdio.h>

int main(void) {
    int lighter_ones[6] = {0}, order[5];
    for (int one = 1; one <= 5; one++) {
        for (int other = one + 1; other <= 5; other++) {
            char reply;
            printf("? %d %d\n", one, other);
            fflush(stdout);
            if (scanf(" %c", &reply) != 1) return 1;
            lighter_ones[reply == '<' ? other : one]++;
        }
        order[lighter_ones[one]] = one;
    }
    printf("! %d %d %d %d %d\n", order[0], order[1], order[2], order[3], order[4]);
}
