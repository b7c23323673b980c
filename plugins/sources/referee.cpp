// A referee that says in how many bits a guess differs from the secret.
#include <bit>
#include <string>

#include "guessjudge_referee.h"

void gj_referee_v1(gj_turn *turn) {
    const int64_t guess = turn->guesses[turn->count - 1];
    if (guess < turn->min || guess > turn->max) turn->foul = "a guess must be within the range";
    turn->reply = std::popcount(static_cast<uint64_t>(guess ^ turn->secret));

    static std::string text; // Static, because it is read after the call.
    text = "bits that differ: " + std::to_string(turn->reply);
    turn->text = text.c_str();
}
