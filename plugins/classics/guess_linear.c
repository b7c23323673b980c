/* Tries each number in turn: up to 360 queries on 1..360. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int64_t guess = game->min;
    while (gj_check(game, guess) != GJ_CORRECT) guess++;
    gj_answer(game, guess);
}
