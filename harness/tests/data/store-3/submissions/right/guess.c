/* A solver that halves the open range with each guess. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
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
