/* For 1..100: 8 queries at worst, and 638 in all. Neither can be bettered. */
#include "guessjudge.h"

/* A search of every opening finds this one. It is too slow to repeat in each game. */
enum { MIN = 1, MAX = 100, OPENING = 41, QUERIES = 8, NEVER = 9999 };

/* By the queries to spare, what is left, and the guess before. */
static struct { short total, guess; } known[QUERIES][MAX + 1][MAX + 1][MAX + 1];

static int in_range(int guess) { return guess < MIN ? MIN : guess > MAX ? MAX : guess; }

static int least_total(int low, int high, int before, int queries) {
    int count = high - low + 1;
    if (count <= 1) return 0;
    /* A query has three replies, and one of them leaves a single number. */
    if (count >= 2 << queries) return NEVER;
    __auto_type best = &known[queries][low][high][before];
    if (best->total) return best->total;
    best->total = NEVER;
    /* Only cuts near the middle are tried, or else the nearest that the range allows. */
    int mirror = low + high - before, slack = count / 4 + 1;
    for (int guess = in_range(mirror - slack); guess <= in_range(mirror + slack); guess++) {
        if (guess == before) continue;
        int below = (before + guess - 1) / 2, above = (before + guess) / 2 + 1;
        int total = count + least_total(low, below < high ? below : high, guess, queries - 1);
        if (total < best->total) total += least_total(above > low ? above : low, high, guess, queries - 1);
        if (total < best->total) best->total = (short)total, best->guess = (short)guess;
    }
    return best->total;
}

void gj_solve_v1(const gj_game *game) {
    int low = MIN, high = MAX, before = OPENING, queries = QUERIES - 1;
    least_total(low, high, before, queries);
    gj_check(game, before);
    while (low < high) {
        int guess = known[queries--][low][high][before].guess;
        int side = gj_check(game, guess) * (guess > before ? 1 : -1), twice = before + guess;
        if (side > 0 && twice / 2 + 1 > low) low = twice / 2 + 1;
        if (side < 0 && (twice - 1) / 2 < high) high = (twice - 1) / 2;
        if (side == 0) low = high = twice / 2;
        before = guess;
    }
    gj_answer(game, low);
}
