// A guesser that counts up. It is slow, but no lie misleads it, and it is never too high.
#include "guessjudge.h"

void *gj_guesser_start_v1(const gj_game *game) { return new int64_t{game->min}; }

int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess) {
    if (reply == GJ_CORRECT) return 0;
    int64_t &next = *static_cast<int64_t *>(state);
    *guess = reply == GJ_NO_REPLY ? next : ++next;
    return 1;
}
