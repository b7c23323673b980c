/* Opens with two pairs, and then guesses the middle one of the codes that fit every reply so far. */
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
    int possible[CODES], count = CODES;
    for (int code = 0; code < CODES; code++) possible[code] = code;
    for (int guess = 7;; guess = possible[count / 2]) {
        int reply = gj_check(game, guess), kept = 0;
        if (reply == 0) gj_answer(game, guess);
        for (int place = 0; place < count; place++)
            if (reply_to(guess, possible[place]) == reply) possible[kept++] = possible[place];
        count = kept;
    }
}
