/* Skips every floor that the drops on both sides of it can settle. */
#include "guessjudge.h"

/* How many floors can be told apart. */
static int64_t reach(int drops, int eggs) {
    return drops == 0 || eggs == 0 ? 1 : reach(drops - 1, eggs - 1) + 1 + reach(drops - 1, eggs);
}

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    int eggs = (int)gj_rules_of(game).too_high_limit;
    while (low < high) {
        int drops = 1;
        while (reach(drops, eggs) <= high - low) drops++;
        int64_t floor = low + reach(drops - 1, eggs - 1);
        int32_t reply = gj_check(game, floor);
        if (reply != GJ_TOO_HIGH) low = floor + (reply == GJ_TOO_LOW);
        if (reply != GJ_TOO_LOW) high = floor - (reply == GJ_TOO_HIGH);
        eggs -= reply == GJ_TOO_HIGH;
    }
    gj_answer(game, low);
}
