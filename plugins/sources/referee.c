/* A referee that says in how many bits a guess differs from the secret. */
#include <stdio.h>

#include "guessjudge_referee.h"

void gj_referee_v1(gj_turn *turn) {
    int64_t guess = turn->guesses[turn->count - 1];
    if (guess < turn->min || guess > turn->max) turn->foul = "a guess must be within the range";
    turn->reply = __builtin_popcountll((uint64_t)(guess ^ turn->secret));

    static char text[32]; /* Static, because it is read after the call. */
    snprintf(text, sizeof text, "bits that differ: %d", turn->reply);
    turn->text = text;
}
