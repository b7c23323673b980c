// A solver that halves the open range with each guess.
#include <iostream>
#include <numeric>

#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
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
