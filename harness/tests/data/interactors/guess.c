/* Guess the number, from 1 to 100. It answers `? N` with `<`, `>` or `=`, and takes `! N`. */
#include <stdio.h>

static int reject(const char *feedback, const char *why, long secret) {
    char path[4096];
    snprintf(path, sizeof path, "%steammessage.txt", feedback);
    FILE *team = fopen(path, "w");
    fputs(why, team);
    fclose(team);
    snprintf(path, sizeof path, "%sjudgemessage.txt", feedback);
    FILE *jury = fopen(path, "w");
    fprintf(jury, "for the jury: %ld", secret);
    fclose(jury);
    return 43;
}

int main(int argc, char **argv) {
    long secret, guess;
    char mark;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%ld", &secret) != 1) return 1;
    puts("go");
    fflush(stdout);
    while (scanf(" %c %ld", &mark, &guess) == 2) {
        if (mark == '!') return guess == secret ? 42 : reject(argv[3], "that is not it", secret);
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
    }
    return reject(argv[3], "no answer came", secret);
}
