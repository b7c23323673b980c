/* Knuth's strategy, from "The Computer as Master Mind" (1976): 5 guesses at worst, and 5,801 in all.
 *
 * It opens with two pairs, and then takes the guess whose worst reply leaves the fewest codes. Of
 * equal ones it prefers a code that may be the secret, and then the smallest. */
#include "guessjudge.h"

enum { CODES = 1296, OPENING = 7 /* 0, 0, 1, 1 */ };

/* A bit for each peg's colour, and four for each colour's count, so that a reply is two bit counts. */
static uint32_t pegs[CODES], colours[CODES];
static unsigned char bits[1 << 12];

static int count_bits(uint32_t set) { return bits[set >> 12] + bits[set & 0xFFF]; }

static int reply_to(int guess, int secret) {
    int right = count_bits(pegs[guess] & pegs[secret]);
    return 10 * (4 - right) + count_bits(colours[guess] & colours[secret]) - right;
}

static void prepare(void) {
    for (int set = 1; set < 1 << 12; set++) bits[set] = (unsigned char)(bits[set / 2] + set % 2);
    for (int code = 0; code < CODES; code++) {
        int seen[6] = {0};
        for (int peg = 0, rest = code; peg < 4; peg++, rest /= 6) {
            pegs[code] |= 1u << (6 * peg + rest % 6);
            colours[code] |= 1u << (4 * (rest % 6) + seen[rest % 6]++);
        }
    }
}

static int best_guess(const int *possible, int count) {
    int best = 0, least = 2 * CODES + 2;
    for (int guess = 0; guess < CODES; guess++) {
        int left[45] = {0}, most = 0;
        for (int place = 0; place < count && 2 * most < least; place++) {
            int same = ++left[reply_to(guess, possible[place])];
            if (same > most) most = same;
        }
        int badness = 2 * most + !left[0];
        if (badness < least) least = badness, best = guess;
    }
    return best;
}

void gj_solve_v1(const gj_game *game) {
    int possible[CODES], count = CODES;
    prepare();
    for (int code = 0; code < CODES; code++) possible[code] = code;
    for (int guess = OPENING;; guess = best_guess(possible, count)) {
        int reply = gj_check(game, guess), kept = 0;
        if (reply == 0) gj_answer(game, guess);
        for (int place = 0; place < count; place++)
            if (reply_to(guess, possible[place]) == reply) possible[kept++] = possible[place];
        count = kept;
    }
}
