/* guessjudge_referee.h: all that an organizer needs to write a game's referee in C or C++.
 *
 * A referee replies to a solver's guesses. The solver still wins by naming the secret. Name the
 * source, or a library built from it, in the problem:
 *
 *   referee = "referee.c"
 *
 * The function must depend on its turn alone: one process rules on many games, in any order. It is
 * confined as a player is, and a turn may take one second of CPU. If it crashes or takes longer,
 * the submission is a judge-error, which shows the turn and what the referee printed.
 */
#ifndef GUESSJUDGE_REFEREE_H
#define GUESSJUDGE_REFEREE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One guess. The judge owns it, and it stays valid until the function returns. */
typedef struct gj_turn {
    uint32_t size; /* sizeof(gj_turn) as the judge knows it; fields are only ever appended */
    int64_t min, max, secret;
    const int64_t *guesses; /* this game's so far, the new one last; any int64_t at all */
    size_t count;           /* at least 1 */

    int32_t reply; /* out: what the solver gets; starts as 0 */
    uint64_t cost; /* out: what this query costs; starts as 1 */
    /* Out; starts as NULL. Text here loses the game, and the player is shown it. It must outlive
     * the call, so use a literal or a static buffer. */
    const char *foul;
} gj_turn;

#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
void gj_referee_v1(gj_turn *turn);

#ifdef __cplusplus
}
#endif

#endif
