/* Works out the least worst bill for every stretch, from the shortest up. For 1..100 at most. */
#include "guessjudge.h"

static int bill[102][102], best_guess[102][102];

void gj_solve_v1(const gj_game *game) {
    int low = (int)game->min, high = (int)game->max;
    for (int from = high; from >= low; from--)
        for (int to = from + 1; to <= high; to++)
            for (int guess = from; guess < to; guess++) {
                int below = bill[from][guess - 1], above = bill[guess + 1][to];
                int worst = guess + (below > above ? below : above);
                if (guess > from && worst >= bill[from][to]) continue;
                bill[from][to] = worst;
                best_guess[from][to] = guess;
            }
    while (low < high) {
        int guess = best_guess[low][high], reply = gj_check(game, guess);
        if (reply != GJ_TOO_HIGH) low = guess + (reply == GJ_TOO_LOW);
        if (reply != GJ_TOO_LOW) high = guess - (reply == GJ_TOO_HIGH);
    }
    gj_answer(game, low);
}
