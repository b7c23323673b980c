#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "guessjudge.h"

static long used(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
}

void work(long milliseconds) {
    for (long start = used(); used() < start + milliseconds;) {}
}

char *fill(long mebibytes) {
    char *pages = mmap(0, mebibytes << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, mebibytes << 20, MADV_HUGEPAGE);
    return memset(pages, 1, mebibytes << 20);
}

void *nap(void *seconds) { return sleep((long)seconds), NULL; }
void handle(int signal) { (void)signal; }

void gj_solve_v1(const gj_game *game) {
    int64_t low = game->min, high = game->max;
    pid_t first = getpid();
    @START@;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (gj_check(game, middle) == GJ_TOO_LOW) low = middle + 1;
        else high = middle;
        @EACH@;
    }
    @LAST@;
    gj_answer(game, low);
}
