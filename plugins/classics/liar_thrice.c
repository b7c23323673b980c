/* Bisects, asks everything three times, and believes the majority. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    while (low < high) {
        int64_t guess = low + (high - low) / 2;
        int32_t votes = 0;
        for (int time = 0; time < 3; time++) {
            int32_t reply = gj_check(game, guess);
            if (reply == GJ_CORRECT) gj_answer(game, guess);
            votes += reply;
        }
        if (votes > 0) high = guess - 1;
        else low = guess + 1;
    }
    gj_answer(game, low);
}
