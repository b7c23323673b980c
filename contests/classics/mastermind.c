/* The referee for Mastermind. A code is four digits in base 6. */
#include <stdio.h>

#include "guessjudge_referee.h"

enum { PEGS = 4, COLOURS = 6 };

/* For example, "0 0 1 1: one black, two white". */
static const char *in_words(int code, int black, int white, const char *about_the_cost) {
    static const char *const counts[] = {"no", "one", "two", "three", "four"};
    static char text[96];
    snprintf(text, sizeof text, "%d %d %d %d: %s black, %s white%s", code / 216, code / 36 % 6,
             code / 6 % 6, code % 6, counts[black], counts[white], about_the_cost);
    return text;
}

void gj_referee_v1(gj_turn *turn) {
    int64_t guess = turn->guesses[turn->count - 1], secret = turn->secret;
    if (guess < turn->min || guess > turn->max) {
        turn->foul = "a guess must be a code, from 0 to 1295";
        return;
    }
    /* The winning guess is paid for at the start, so that it counts whether it is made or deduced. */
    turn->cost = (turn->count == 1) + (guess != secret);

    int wrong = 0, misplaced = 0, in_guess[COLOURS] = {0}, in_secret[COLOURS] = {0};
    for (int peg = 0; peg < PEGS; peg++, guess /= COLOURS, secret /= COLOURS) {
        if (guess % COLOURS == secret % COLOURS) continue;
        wrong++;
        in_guess[guess % COLOURS]++;
        in_secret[secret % COLOURS]++;
    }
    for (int colour = 0; colour < COLOURS; colour++)
        misplaced += in_guess[colour] < in_secret[colour] ? in_guess[colour] : in_secret[colour];
    turn->reply = 10 * wrong + misplaced;

    const char *about_the_cost = "";
    if (turn->cost == 2) about_the_cost = " (also pays for the winning guess)";
    if (turn->cost == 0) about_the_cost = " (paid for by the first guess)";
    turn->text = in_words((int)turn->guesses[turn->count - 1], PEGS - wrong, misplaced, about_the_cost);
}
