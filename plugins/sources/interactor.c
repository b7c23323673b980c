/* An interactor: a treasure lies on a square board, whose side the player reads first.
 *
 * `? X Y` asks how many steps away the treasure is, and `! X Y` digs. Both count from 0.
 * It is called as `interactor INPUT ANSWER FEEDBACK_DIR/`, and INPUT holds the secret. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIN = 42, WRONG_ANSWER = 43 }; /* Any other status is the interactor's own fault. */
enum { SIDE = 8, LONGEST_LINE = 200 };

static const char *feedback_folder;

static _Noreturn void reject(const char *message) {
    char path[4096];
    snprintf(path, sizeof path, "%s/teammessage.txt", feedback_folder);
    fputs(message, fopen(path, "w"));
    exit(WRONG_ANSWER);
}

int main(int count, char **arguments) {
    int secret;
    if (count < 4 || fscanf(fopen(arguments[1], "r"), "%d", &secret) != 1) return 1;
    feedback_folder = arguments[3];
    printf("%d\n", SIDE);
    fflush(stdout);

    /* The judge counts queries by lines, so take one move from each line. */
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, stdin)) {
        char kind[2], extra;
        int x, y, is_whole = strchr(line, '\n') || feof(stdin);
        if (!is_whole || sscanf(line, "%1[?!] %9d %9d %c", kind, &x, &y, &extra) != 3) {
            reject("a line must be like `? 2 5` or `! 2 5`");
        }
        if (x < 0 || x >= SIDE || y < 0 || y >= SIDE) reject("that square is not on the board");
        int steps = abs(x - secret % SIDE) + abs(y - secret / SIDE);
        if (kind[0] == '?') {
            printf("%d\n", steps);
            fflush(stdout);
        } else if (steps == 0) {
            return WIN;
        } else {
            reject("the treasure is not there");
        }
    }
    reject("the program ended without digging");
}
