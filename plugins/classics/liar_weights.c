/* Keeps every number that needs at most one lie, and splits them by weight. One that needs no lie
 * yet weighs more, since the lie may still come. For 1..100 at most. */
#include "guessjudge.h"

enum { CLEAN = 2 };

static int weight[101];

void gj_solve_v1(const gj_game *game) {
    for (int64_t number = game->min; number <= game->max; number++) weight[number] = CLEAN;
    for (;;) {
        int all = 0, guess = 0;
        for (int number = 1; number <= 100; number++) all += weight[number];
        for (int passed = 0; 2 * passed < all;) passed += weight[++guess];
        int32_t reply = weight[guess] == all ? GJ_CORRECT : gj_check(game, guess);
        if (reply == GJ_CORRECT) gj_answer(game, guess);
        weight[guess] = 0;
        for (int number = 1; number <= 100; number++)
            if ((number > guess) == (reply == GJ_TOO_HIGH)) weight[number] /= CLEAN;
    }
}
