// A guesser that halves the open range with each guess.
#include <numeric>

#include "guessjudge.h"

struct Bisection {
    int64_t low, high;
    int64_t middle() const { return std::midpoint(low, high); }
};

void *gj_guesser_start_v1(const gj_game *game) { return new Bisection{game->min, game->max}; }

int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess) {
    auto &open = *static_cast<Bisection *>(state);
    if (reply == GJ_CORRECT) return 0;
    if (reply == GJ_TOO_LOW) open.low = open.middle() + 1;
    if (reply == GJ_TOO_HIGH) open.high = open.middle() - 1;
    *guess = open.middle();
    return 1;
}
