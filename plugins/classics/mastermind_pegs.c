/* Changes one peg at a time, and watches how many are wrong. */
#include "guessjudge.h"

void gj_solve_v1(const gj_game *game) {
    int code = 0, wrong = gj_check(game, code) / 10;
    for (int place = 1; wrong > 0; place *= 6) {
        int now = wrong, colour = 0;
        while (now == wrong) now = gj_check(game, code + ++colour * place) / 10;
        if (now < wrong) code += colour * place, wrong = now;
    }
    gj_answer(game, code);
}
