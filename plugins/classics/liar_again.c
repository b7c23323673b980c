/* Bisects as if all were true. If that finds nothing, the lie is spent, and it bisects anew. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    for (int has_lied = 0;; has_lied = 1) {
        int64_t low = game->min, high = game->max;
        while (low <= high) {
            int64_t guess = low + (high - low) / 2;
            int32_t reply = has_lied && low == high ? GJ_CORRECT : gj_check(game, guess);
            if (reply == GJ_CORRECT) gj_answer(game, guess);
            if (reply == GJ_TOO_HIGH) high = guess - 1;
            else low = guess + 1;
        }
    }
}
