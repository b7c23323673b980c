/* Replies come one query late: each is about the guess before. */
#include "guessjudge_referee.h"

void gj_referee_v1(gj_turn *turn) {
    int64_t guess = turn->guesses[turn->count - 1];
    if (guess < turn->min || guess > turn->max) turn->foul = "a guess must be within the range";
    if (turn->count == 1) {
        turn->reply = 2; /* There is nothing to reply to yet. */
    } else {
        int64_t before = turn->guesses[turn->count - 2];
        turn->reply = (before > turn->secret) - (before < turn->secret);
    }
}
