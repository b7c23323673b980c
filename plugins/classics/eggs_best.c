/* The fewest drops over all floors, of any plan with the least worst case. For 100 floors and two eggs at most. */
#include "guessjudge.h"

enum { NEVER = 100000 };

/* By the floors, eggs and drops that are left. `below` counts the floors under the best drop. */
static struct { int total, below; } known[101][3][101];

static int least_total(int floors, int eggs, int drops) {
    if (floors <= 1) return 0;
    if (eggs == 0 || drops == 0) return NEVER;
    __auto_type best = &known[floors][eggs][drops];
    if (best->total) return best->total;
    best->total = NEVER;
    for (int below = 0; below < floors; below++) {
        int total = floors + least_total(below, eggs - 1, drops - 1) + least_total(floors - below - 1, eggs, drops - 1);
        if (total < best->total) best->total = total, best->below = below;
    }
    return best->total;
}

void gj_solve_v1(const gj_game *game) {
    int low = (int)game->min, high = (int)game->max, eggs = (int)gj_rules_of(game).too_high_limit, drops = 0;
    while (least_total(high - low + 1, eggs, drops) == NEVER) drops++;
    while (low < high) {
        int floor = low + known[high - low + 1][eggs][drops--].below;
        int32_t reply = gj_check(game, floor);
        if (reply != GJ_TOO_HIGH) low = floor + (reply == GJ_TOO_LOW);
        if (reply != GJ_TOO_LOW) high = floor - (reply == GJ_TOO_HIGH);
        eggs -= reply == GJ_TOO_HIGH;
    }
    gj_answer(game, low);
}
