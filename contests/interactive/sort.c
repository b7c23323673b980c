/* Sorting five by comparisons. The secrets 0 to 119 stand for the 120 orders. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARCELS = 5, WIN = 42, WRONG_ANSWER = 43 };

static const char *feedback_folder;
static int weight[PARCELS + 1];

static _Noreturn void reject(const char *message) {
    char path[4096];
    snprintf(path, sizeof path, "%s/teammessage.txt", feedback_folder);
    fputs(message, fopen(path, "w"));
    exit(WRONG_ANSWER);
}

/* Each parcel in turn takes one of the places among those before it. */
static void deal(int secret) {
    for (int parcel = 1; parcel <= PARCELS; parcel++) {
        weight[parcel] = secret % parcel;
        secret /= parcel;
        for (int earlier = 1; earlier < parcel; earlier++) {
            if (weight[earlier] >= weight[parcel]) weight[earlier]++;
        }
    }
}

static int weight_of(int parcel) {
    if (parcel < 1 || parcel > PARCELS) reject("the parcels are numbered 1 to 5");
    return weight[parcel];
}

int main(int count, char **arguments) {
    int secret;
    if (count < 4 || fscanf(fopen(arguments[1], "r"), "%d", &secret) != 1) return 1;
    feedback_folder = arguments[3];
    deal(secret);

    char line[200], extra;
    while (fgets(line, sizeof line, stdin)) {
        if (!strchr(line, '\n') && !feof(stdin)) reject("a line is too long");
        int a, b, c, d, e;
        if (sscanf(line, "? %9d %9d %c", &a, &b, &extra) == 2) {
            puts(weight_of(a) < weight_of(b) ? "<" : ">");
            fflush(stdout);
        } else if (sscanf(line, "! %9d %9d %9d %9d %9d %c", &a, &b, &c, &d, &e, &extra) == 5) {
            int order[] = {a, b, c, d, e};
            for (int place = 0; place < PARCELS; place++) {
                if (weight_of(order[place]) != place) reject("the parcels are not in that order");
            }
            return WIN;
        } else {
            reject("a line must be like `? 2 5` or `! 3 1 5 2 4`");
        }
    }
    reject("the program ended without an answer");
}
