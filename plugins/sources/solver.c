/* A solver that halves the open range with each guess. */
#include "guessjudge.h"

/* Slow, but legal in the games where halving is not. */
static int64_t count_up(const gj_game *game, int hot_cold) {
    int64_t guess = game->min;
    if (hot_cold) gj_check(game, guess);
    while (guess < game->max &&
           (hot_cold ? gj_check(game, guess + 1) == GJ_HOTTER : gj_check(game, guess) != 0))
        guess++;
    return guess;
}

void gj_solve_v1(const gj_game *game) {
    gj_rules rules = gj_rules_of(game);
    if (rules.kind != GJ_HIGHER_LOWER || rules.too_high_limit) {
        int64_t guess = count_up(game, rules.kind == GJ_HOT_COLD);
        gj_answer(game, guess);
    }
    int64_t low = game->min, high = game->max;
    for (;;) {
        /* Unsigned, because high - low can overflow. */
        int64_t guess = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        switch (gj_check(game, guess)) {
        case GJ_TOO_LOW:
            low = guess + 1;
            break;
        case GJ_TOO_HIGH:
            high = guess - 1;
            break;
        default:
            gj_answer(game, guess);
            return;
        }
    }
}
