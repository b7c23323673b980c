/* A guesser that halves the open range with each guess. */
#include "guessjudge.h"

/* Each game has a process of its own, so globals are safe. */
static int64_t low, high, previous;

void *gj_guesser_start_v1(const gj_game *game) {
    low = game->min;
    high = game->max;
    return NULL;
}

int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess) {
    (void)state;
    if (reply == GJ_CORRECT) return 0;
    if (reply == GJ_TOO_LOW) low = previous + 1;
    if (reply == GJ_TOO_HIGH) high = previous - 1;
    /* Unsigned, because high - low can overflow. */
    *guess = previous = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
    return 1;
}
