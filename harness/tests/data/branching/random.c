/* Mostly bisects. Its dice depend on its seed and on the replies so far, so it is reproducible. */
#include <stdio.h>
#include <stdlib.h>

#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    uint64_t dice = SEED;
    int64_t low = game->min, high = game->max, guess = low;
    for (int turn = 0; turn < 14 && low < high; turn++) {
        dice = dice * 6364136223846793005u + 1442695040888963407u;
        int roll = (dice >> 33) % 60;
        if (roll == 0 && turn > 1) abort();
        if (roll == 1 && turn > 1) exit(turn);
        if (roll == 2 && turn > 1) return;
        if (roll % 3 == 0) printf("%d%c", roll, roll % 2 ? '\n' : ' ');
        guess = roll > 50 ? guess + roll - 55 : low + (high - low) * (roll + 20) / 100;
        int32_t reply = gj_check(game, guess);
        dice += reply;
        if (reply >= 0 && guess < high + reply) high = guess - (reply > 0);
        if (reply <= 0 && guess > low + reply) low = guess + (reply < 0);
    }
    gj_answer(game, low);
}
