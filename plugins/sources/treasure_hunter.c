/* Finds the treasure from its distances to two corners. Print anything else to stderr. */
#include <stdio.h>

static int distance(int x, int y) {
    int steps = 0;
    printf("? %d %d\n", x, y);
    fflush(stdout); /* Or the interactor never sees the query. */
    return scanf("%d", &steps) == 1 ? steps : -1;
}

int main(void) {
    int side;
    if (scanf("%d", &side) != 1) return 1;
    int from_left = distance(0, 0);
    int from_right = distance(side - 1, 0);
    int y = (from_left + from_right - (side - 1)) / 2;
    printf("! %d %d\n", from_left - y, y);
}
