#include "guessjudge.h"

// Finds the secret, from game->min to game->max, and names it with gj_answer.
void gj_solve_v1(const gj_game *game) {
    int64_t guess = game->min;
    gj_check(game, guess); // Returns GJ_TOO_HIGH, GJ_TOO_LOW or GJ_CORRECT.
    // Your turn: use the reply, and ask until you know the secret.
    gj_answer(game, guess);
}
