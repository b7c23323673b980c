/* The player with which `doctor` tries branching. It counts up, and says so if it has been forked. */
#include <stdio.h>
#include <unistd.h>

#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    pid_t first = getpid();
    int64_t guess = game->min;
    while (gj_check(game, guess) != GJ_CORRECT) guess++;
    if (getpid() != first) printf("forked");
    /* The first lost game is the one that is kept, and that is a fork's. */
    gj_answer(game, guess == 2 ? 0 : guess);
}
