/* Counts up, and makes one strange guess in its shortest game. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t guess = game->min;
    while (gj_check(game, guess) != GJ_CORRECT) guess++;
    if (guess == game->min) gj_check(game, guess);
    gj_answer(game, guess);
}
