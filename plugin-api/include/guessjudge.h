/* guessjudge.h: all that a C or C++ player needs.
 *
 * The judge holds a secret between game->min and game->max, both included, and answers each
 * guess. Every guess counts as one query. Write the role that the contest asks for:
 *
 *   a solver   calls the judge, then names the secret:    gj_solve_v1
 *   a guesser  is called by the judge, a guess at a time: gj_guesser_start_v1, gj_guesser_next_v1
 *
 * Build, then see how it does:
 *
 *   cc -O2 -shared -fPIC -o player.so player.c
 *   guessjudge check player.so
 *
 * A guess is "strange" if it follows a correct guess, lies outside the range, or does not move
 * the way that the last reply pointed. A contest may end a game after some number of those.
 *
 * No game sees what another has done to your globals. You may compute, allocate, print,
 * sleep, start threads and read clocks and getrandom. Files, sockets and processes fail with an
 * error code. What you print is shown back to you and is never a move. Do not call exit: with
 * any status, it is a crash.
 */
#ifndef GUESSJUDGE_H
#define GUESSJUDGE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define GJ_EXPORT __attribute__((visibility("default")))
#else
#define GJ_EXPORT
#endif

/* A reply describes your guess, not the secret. */
enum {
    GJ_TOO_LOW = -1, /* the guess is below the secret */
    GJ_CORRECT = 0,  /* the guess is the secret */
    GJ_TOO_HIGH = 1, /* the guess is above the secret */
    GJ_NO_REPLY = 2  /* a guesser's first call: there is no guess to reply to yet */
};

/* In hot and cold, it compares your guess with the one before. */
enum {
    GJ_COLDER = -1, /* farther from the secret */
    GJ_SAME = 0,    /* as near as before, or the first guess */
    GJ_HOTTER = 1   /* nearer to the secret */
};

/* One game. The judge owns it, and it stays valid until the game ends.
 *
 * This struct can never gain a field, because players find the gj_rules right after it. Whatever
 * a later judge adds will follow the rules in memory, and `size` will then be larger. */
typedef struct gj_game {
    uint32_t size;    /* the bytes of this struct and of all that follows it */
    int64_t min, max; /* any range of int64_t, so max - min can overflow */
    uint64_t seed;    /* seed your randomness with this; it is the same in every game */
    void *host;       /* the first argument of the two calls below */

    /* Makes a guess and returns the reply. Any thread may call it, one call at a time.
     * A call that ends the game, by a strike, a foul or a limit, does not return. NULL for a guesser. */
    int32_t (*check)(void *host, int64_t guess);

    /* Ends the game with `length` bytes of text, and does not return. Only the exact sentence
     * "Your Number was 269", with the secret for 269, wins. NULL for a guesser. */
    void (*answer)(void *host, const char *text, size_t length);
} gj_game;

/* Which game is played. */
enum {
    GJ_HIGHER_LOWER = 0, /* replies are truthful */
    GJ_LIAR = 1,         /* a few say too high for too low, or the reverse */
    GJ_HOT_COLD = 2,     /* replies are GJ_HOTTER, GJ_COLDER or GJ_SAME */
    GJ_REFEREED = 3      /* replies are any numbers that the problem's statement gives */
};

typedef struct gj_rules {
    uint32_t kind;           /* one of the four above */
    uint32_t lies;           /* how many replies of a game may be lies */
    uint64_t too_high_limit; /* a guess after this many GJ_TOO_HIGH is a foul; 0 for no limit */
} gj_rules;

/* The rules follow the game in memory. Where `size` does not cover them, the game is the plain one. */
static inline gj_rules gj_rules_of(const gj_game *game) {
    gj_rules plain = {GJ_HIGHER_LOWER, 0, 0};
    return game->size < sizeof(gj_game) + sizeof plain ? plain : *(const gj_rules *)(game + 1);
}

/* A solver defines this. Ask with gj_check and end with gj_answer; to return without an answer
 * is to give up. You need not guess a secret that you can deduce. */
GJ_EXPORT void gj_solve_v1(const gj_game *game);

/* A guesser defines these two. Whatever start returns, NULL too, is passed to each call of next.
 *
 * `reply` answers your previous guess, and is GJ_NO_REPLY on the first call. Set *guess and
 * return 1, or return 0 to finish; any other value is a crash. You win by guessing the secret
 * and then finishing, so return 0 on GJ_CORRECT. */
GJ_EXPORT void *gj_guesser_start_v1(const gj_game *game);
GJ_EXPORT int32_t gj_guesser_next_v1(void *state, int32_t reply, int64_t *guess);

/* For a solver: makes a guess, and returns the reply, in any game. */
static inline int32_t gj_check(const gj_game *game, int64_t guess) {
    return game->check(game->host, guess);
}

/* For a solver: names the secret, in the right sentence. Does not return. */
static inline void gj_answer(const gj_game *game, int64_t number) {
    char sentence[48];
    int length = snprintf(sentence, sizeof sentence, "Your Number was %lld", (long long)number);
    game->answer(game->host, sentence, (size_t)length);
}

#ifdef __cplusplus
}
#endif

#endif
