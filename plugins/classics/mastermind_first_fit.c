/* Guesses the first code that fits every reply so far. */
#include "guessjudge.h"

enum { CODES = 1296 };

/* The reply that `guess` would get. */
static int reply_to(int guess, int secret) {
    int wrong = 0, misplaced = 0, spare[6] = {0};
    for (int peg = 0; peg < 4; peg++, guess /= 6, secret /= 6) {
        if (guess % 6 == secret % 6) continue;
        wrong++;
        misplaced += spare[guess % 6]++ < 0;
        misplaced += spare[secret % 6]-- > 0;
    }
    return 10 * wrong + misplaced;
}

void gj_solve_v1(const gj_game *game) {
    static char ruled_out[CODES];
    for (int guess = 0;; guess++) {
        if (ruled_out[guess]) continue;
        int reply = gj_check(game, guess);
        if (reply == 0) gj_answer(game, guess);
        for (int code = guess; code < CODES; code++) ruled_out[code] |= reply_to(guess, code) != reply;
    }
}
