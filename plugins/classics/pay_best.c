/* The least sum of all bills, of any plan with the least worst bill. For 1..100 at most. */
#include <limits.h>

#include "guessjudge.h"

/* The least worst bill of each stretch. */
static int bill[102][102];
/* By the stretch, and by the money that is left. */
static struct { int total, guess; } known[101][101][401];

static int worst_after(int guess, int low, int high) {
    int below = bill[low][guess - 1], above = bill[guess + 1][high];
    return guess + (below > above ? below : above);
}

static int least_total(int low, int high, int money) {
    if (low >= high) return 0;
    __auto_type best = &known[low][high][money];
    if (best->total) return best->total;
    best->total = INT_MAX;
    for (int guess = low; guess <= high; guess++) {
        if (worst_after(guess, low, high) > money) continue;
        int total = guess * (high - low + 1) + least_total(low, guess - 1, money - guess) +
                    least_total(guess + 1, high, money - guess);
        if (total < best->total) best->total = total, best->guess = guess;
    }
    return best->total;
}

void gj_solve_v1(const gj_game *game) {
    int low = (int)game->min, high = (int)game->max;
    for (int from = high; from >= low; from--)
        for (int to = from + 1; to <= high; to++) {
            bill[from][to] = INT_MAX;
            for (int guess = from; guess < to; guess++)
                if (worst_after(guess, from, to) < bill[from][to]) bill[from][to] = worst_after(guess, from, to);
        }
    int money = bill[low][high];
    least_total(low, high, money);
    while (low < high) {
        int guess = known[low][high][money].guess, reply = gj_check(game, guess);
        if (reply != GJ_TOO_HIGH) low = guess + (reply == GJ_TOO_LOW);
        if (reply != GJ_TOO_LOW) high = guess - (reply == GJ_TOO_HIGH);
        money -= guess;
    }
    gj_answer(game, low);
}
