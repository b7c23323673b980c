/* 5 guesses at worst, and 5,626 in all, which is the least for any plan that never needs 6. */
#include "guessjudge.h"

enum { CODES = 1296, REPLIES = 45, GUESSES = 5, NEVER = 100000 };

/* The second guess, by the first reply, was searched for once: a game has no time for that. */
enum { OPENING = 8 /* 0, 0, 1, 2 */ };
static const int SECOND[REPLIES] = {
    [10] = 58,  [20] = 58,  [21] = 58,  [22] = 38,  [30] = 130, [31] = 112, [32] = 112,
    [33] = 48,  [40] = 785, [41] = 346, [42] = 339, [43] = 348, [44] = 288,
};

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

/* Copies the codes that fit this reply, and counts them. */
static int narrow(const int *codes, int count, int guess, int reply, int *left) {
    int kept = 0;
    for (int place = 0; place < count; place++)
        if (reply_to(guess, codes[place]) == reply) left[kept++] = codes[place];
    return kept;
}

/* A guess that gets another reply from each code, at best one of those; or -1. */
static int telling_guess(const int *codes, int count, int *is_possible) {
    for (int tried = 0; tried < count + CODES; tried++) {
        int guess = tried < count ? codes[tried] : tried - count, place = 0;
        for (uint64_t seen = 0; place < count; place++) {
            uint64_t reply = 1ull << reply_to(guess, codes[place]);
            if (seen & reply) break;
            seen |= reply;
        }
        *is_possible = tried < count;
        if (place == count) return guess;
    }
    return -1;
}

/* No plan that starts with this guess needs fewer in all: of each part, only one code can fall to the next. */
static int at_least(const int *codes, int count, int guess) {
    int total = count, seen[REPLIES] = {0};
    for (int place = 0; place < count; place++) {
        int reply = reply_to(guess, codes[place]);
        if (reply != 0) total += seen[reply]++ ? 2 : 1;
    }
    return total;
}

/* The fewest guesses over all these codes, with so many left for each, and the guess to start with. */
static int least_total(const int *codes, int count, int guesses, int *best_guess) {
    *best_guess = codes[0];
    if (count == 1) return 1;
    int is_possible, best = NEVER, bounds[CODES], part[CODES], unused;
    if (guesses == 2) {
        *best_guess = telling_guess(codes, count, &is_possible);
        return *best_guess < 0 ? NEVER : 2 * count - is_possible;
    }
    for (int guess = 0; guess < CODES; guess++) bounds[guess] = at_least(codes, count, guess);
    for (int bound = count; bound < best && bound <= 3 * count; bound++)
        for (int guess = 0; guess < CODES && bound < best; guess++) {
            if (bounds[guess] != bound) continue;
            int total = bound;
            for (int reply = 1; reply < REPLIES && total < best; reply++) {
                int size = narrow(codes, count, guess, reply, part);
                if (size > 2) total += least_total(part, size, guesses - 1, &unused) - (2 * size - 1);
            }
            if (total < best) best = total, *best_guess = guess;
        }
    return best;
}

void gj_solve_v1(const gj_game *game) {
    int codes[CODES], count = CODES, guess = OPENING;
    prepare();
    for (int code = 0; code < CODES; code++) codes[code] = code;
    for (int made = 1;; made++) {
        int reply = gj_check(game, guess);
        count = narrow(codes, count, guess, reply, codes);
        if (count == 1) gj_answer(game, codes[0]);
        if (made == 1) guess = SECOND[reply];
        else least_total(codes, count, GUESSES - made, &guess);
    }
}
