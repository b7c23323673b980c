/* A guesser that counts up. It is slow, but no lie misleads it, and it is never too high. */
#include "guessjudge.h"

static int64_t next;

void *gj_guesser_start_v1(const gj_game *game) {
    next = game->min;
    return NULL;
}

int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess) {
    (void)state;
    if (reply == GJ_CORRECT) return 0;
    *guess = reply == GJ_NO_REPLY ? next : ++next;
    return 1;
}
