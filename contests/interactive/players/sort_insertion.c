/* Finds each parcel's place by bisection: 8 comparisons at worst. */
#include <stdio.h>

int main(void) {
    int order[5];
    for (int sorted = 0; sorted < 5; sorted++) {
        int parcel = sorted + 1, low = 0, high = sorted;
        while (low < high) {
            int middle = (low + high) / 2;
            char reply;
            printf("? %d %d\n", parcel, order[middle]);
            fflush(stdout);
            if (scanf(" %c", &reply) != 1) return 1;
            if (reply == '<') high = middle;
            else low = middle + 1;
        }
        for (int place = sorted; place > low; place--) order[place] = order[place - 1];
        order[low] = parcel;
    }
    printf("! %d %d %d %d %d\n", order[0], order[1], order[2], order[3], order[4]);
}
