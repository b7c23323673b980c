/* A bisection that never considers the top of the range, so it is wrong on exactly one secret.
 * A few sample tests would most likely pass it. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    while (high - low > 1) {
        int64_t guess = low + (high - low) / 2;
        if (gj_check(game, guess) == GJ_TOO_HIGH) {
            high = guess;
        } else {
            low = guess;
        }
    }
    gj_answer(game, low);
}
