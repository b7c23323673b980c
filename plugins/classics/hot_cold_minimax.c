/* Searches for a guess that is sure to finish in time. For 1..100 at most. */
#include "guessjudge.h"

static int min, max;
/* By what is left, the guess before and the queries to spare: a good guess, -1 for none, or 0. */
static signed char known[12][102][102][102];

static int good_guess(int low, int high, int before, int queries);

static int can_finish(int low, int high, int before, int queries) {
    /* A query has three replies, and one of them leaves a single number. */
    return low >= high || (high - low < (2 << queries) - 1 && good_guess(low, high, before, queries) > 0);
}

static int good_guess(int low, int high, int before, int queries) {
    signed char *found = &known[queries][low][high][before];
    for (int guess = min; guess <= max && !*found; guess++) {
        int below = (before + guess - 1) / 2, above = (before + guess) / 2 + 1;
        if (guess != before && can_finish(low, below < high ? below : high, guess, queries - 1) &&
            can_finish(above > low ? above : low, high, guess, queries - 1))
            *found = (signed char)guess;
    }
    return *found ? *found : (*found = -1);
}

void gj_solve_v1(const gj_game *game) {
    int low = min = (int)game->min, high = max = (int)game->max, before = min, queries = 0;
    while (!can_finish(low, high, before, queries))
        if (before++ == max) before = min, queries++;
    gj_check(game, before);
    while (low < high) {
        int guess = good_guess(low, high, before, queries--);
        int side = gj_check(game, guess) * (guess > before ? 1 : -1), twice = before + guess;
        if (side > 0 && twice / 2 + 1 > low) low = twice / 2 + 1;
        if (side < 0 && (twice - 1) / 2 < high) high = (twice - 1) / 2;
        if (side == 0) low = high = twice / 2;
        before = guess;
    }
    gj_answer(game, low);
}
