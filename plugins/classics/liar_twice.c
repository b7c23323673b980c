/* Bisects and asks twice, until two replies disagree. The lie is then spent, and once is enough. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    int has_lied = 0;
    while (low < high) {
        int64_t guess = low + (high - low) / 2;
        int32_t reply = gj_check(game, guess);
        if (reply == GJ_CORRECT) gj_answer(game, guess);
        if (!has_lied && gj_check(game, guess) != reply) {
            has_lied = 1;
            reply = gj_check(game, guess);
        }
        if (reply == GJ_TOO_HIGH) high = guess - 1;
        else low = guess + 1;
    }
    gj_answer(game, low);
}
