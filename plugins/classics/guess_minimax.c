/* Halves the range, and names the last number without asking about it. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    while (low < high) {
        int64_t guess = low + (high - low) / 2;
        int32_t reply = gj_check(game, guess);
        if (reply != GJ_TOO_HIGH) low = guess + (reply == GJ_TOO_LOW);
        if (reply != GJ_TOO_LOW) high = guess - (reply == GJ_TOO_HIGH);
    }
    gj_answer(game, low);
}
