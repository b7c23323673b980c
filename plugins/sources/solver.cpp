// A solver that halves the open range with each guess.
#include <iostream>
#include <numeric>

#include "guessjudge.h"

// Slow, but legal in the games where halving is not.
static int64_t count_up(const gj_game *game, bool hot_cold) {
    int64_t guess = game->min;
    if (hot_cold) gj_check(game, guess);
    while (guess < game->max &&
           (hot_cold ? gj_check(game, guess + 1) == GJ_HOTTER : gj_check(game, guess) != 0))
        guess++;
    return guess;
}

void gj_solve_v1(const gj_game *game) {
    const gj_rules rules = gj_rules_of(game);
    if (rules.kind != GJ_HIGHER_LOWER || rules.too_high_limit)
        return gj_answer(game, count_up(game, rules.kind == GJ_HOT_COLD));
    int64_t low = game->min, high = game->max;
    while (low <= high) {
        const int64_t guess = std::midpoint(low, high);
        const int32_t reply = gj_check(game, guess);
        if (reply == GJ_CORRECT) return gj_answer(game, guess);
        if (reply == GJ_TOO_LOW) low = guess + 1;
        if (reply == GJ_TOO_HIGH) high = guess - 1;
    }
    std::cerr << "no number is left\n"; // `guessjudge check` shows what you print.
}
