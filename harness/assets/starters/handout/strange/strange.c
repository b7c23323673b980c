#include "guessjudge.h"

/* Each game starts afresh, so you may keep what you know in globals. */
static int64_t first;

/* The secret is from game->min to game->max. */
void *gj_guesser_start_v1(const gj_game *game) {
    first = game->min;
    return NULL;
}

/* Sets *guess and returns 1, or returns 0 to stop. */
int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess) {
    (void)state;
    if (reply == GJ_NO_REPLY) {
        *guess = first;
        return 1;
    }
    /* Your turn: the last guess was GJ_TOO_HIGH, GJ_TOO_LOW or GJ_CORRECT. */
    return 0;
}
