/* 9 queries at worst on 1..100 with one lie, and 865 in all, which may not be the least.
 * What is possible is always a run of numbers that need no lie, between two runs that have used it. */
#include <stdlib.h>

#include "guessjudge.h"

typedef struct { int below, clean, above; } runs;

/* By the runs: the most queries that are known to be too few, plus 1, and the fewest known to do. */
static struct { signed char too_few, enough; } known[101][101][101];

/* What is left after a guess of the possible number at `place`. */
static runs after(runs now, int place, int32_t reply) {
    int in_clean = place - now.below, in_above = in_clean - now.clean;
    int high = reply == GJ_TOO_HIGH, rest = now.clean - in_clean - 1;
    if (in_clean < 0) return high ? (runs){place + now.clean, 0, 0} : (runs){-in_clean - 1, now.clean, now.above};
    if (in_above < 0) return high ? (runs){now.below, in_clean, rest} : (runs){in_clean, rest, now.above};
    return high ? (runs){now.below, now.clean, in_above} : (runs){now.clean + now.above - in_above - 1, 0, 0};
}

static int can_finish(runs now, int queries);

/* The higher the guess, the more is left after "too high" and the less after "too low". */
static int good_place(runs now, int queries) {
    for (int first = 0, last = now.below + now.clean + now.above - 1; first <= last;) {
        int place = (first + last) / 2;
        if (!can_finish(after(now, place, GJ_TOO_HIGH), queries - 1)) last = place - 1;
        else if (!can_finish(after(now, place, GJ_TOO_LOW), queries - 1)) first = place + 1;
        else return place;
    }
    return -1;
}

static int can_finish(runs now, int queries) {
    int all = now.below + now.clean + now.above;
    if (all <= 1 || all >= 2 << queries || now.clean == 0) return all < 2 << queries;
    __auto_type bounds = &known[now.clean][now.below][now.above];
    if (queries < bounds->too_few) return 0;
    if (bounds->enough && queries >= bounds->enough) return 1;
    int can = good_place(now, queries) >= 0;
    *(can ? &bounds->enough : &bounds->too_few) = (signed char)(queries + !can);
    return can;
}

/* A place to guess, and the most queries that each possible number then takes. */
typedef struct { int place; unsigned char longest[100]; } plan;

/* Of the places that are sure to finish in time, it compares the three in the middle. */
static const plan *best_plan(runs now, int queries) {
    static const plan finished;
    static plan **plans[101][101][101];
    int all = now.below + now.clean + now.above, least = 0;
    if (all <= 1) return &finished;
    plan ***by_queries = &plans[now.clean][now.below][now.above];
    if (!*by_queries) *by_queries = calloc(10, sizeof(plan *));
    if ((*by_queries)[queries]) return (*by_queries)[queries];
    plan *best = (*by_queries)[queries] = malloc(sizeof *best);
    int first = good_place(now, queries), last = first;
    while (first > 0 && can_finish(after(now, first - 1, GJ_TOO_LOW), queries - 1)) first--;
    while (last < all - 1 && can_finish(after(now, last + 1, GJ_TOO_HIGH), queries - 1)) last++;
    for (int guess = first; guess <= last; guess++) {
        if (abs(guess - (first + last) / 2) > 1) continue;
        const unsigned char *if_high = best_plan(after(now, guess, GJ_TOO_HIGH), queries - 1)->longest;
        const unsigned char *if_low = best_plan(after(now, guess, GJ_TOO_LOW), queries - 1)->longest;
        plan tried = {guess, {0}};
        int sum = 0;
        for (int place = 0; place < all; place++) {
            int is_clean = place >= now.below && place < now.below + now.clean;
            int high = place != guess && (is_clean || place < guess) ? *if_high++ : 0;
            int low = place != guess && (is_clean || place > guess) ? *if_low++ : 0;
            tried.longest[place] = (unsigned char)(1 + (high > low ? high : low));
            /* The other numbers also have games in other branches, which may well be longer. */
            sum += tried.longest[place] * (is_clean ? 3 : 1);
        }
        if (least == 0 || sum < least) least = sum, *best = tried;
    }
    return best;
}

void gj_solve_v1(const gj_game *game) {
    int count = (int)(game->max - game->min + 1), queries = 0, lies[100] = {0};
    int64_t numbers[100];
    for (int place = 0; place < count; place++) numbers[place] = game->min + place;
    runs now = {0, count, 0};
    while (!can_finish(now, queries)) queries++;
    while (count > 1) {
        int guess = best_plan(now, queries--)->place, kept = 0;
        int32_t reply = gj_check(game, numbers[guess]);
        if (reply == GJ_CORRECT) gj_answer(game, numbers[guess]);
        for (int place = 0; place < count; place++) {
            int needed = lies[place] + ((place > guess) == (reply == GJ_TOO_HIGH));
            if (place != guess && needed <= 1) lies[kept] = needed, numbers[kept++] = numbers[place];
        }
        now = after(now, guess, reply);
        count = kept;
    }
    gj_answer(game, numbers[0]);
}
