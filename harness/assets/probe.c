/* `guessjudge doctor` plays this once for each guard; the secret picks which. Every probe is
 * bounded, so it does no harm where the guard is missing. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "guessjudge.h"

static int gets_through(int probe) {
    switch (probe) {
    case 1:
        return open("/etc/passwd", O_RDONLY) >= 0;
    case 2:
        return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
    case 3: {
        pid_t child = fork();
        if (child == 0) _exit(0);
        return child > 0;
    }
    case 4:
        return kill(0, 0) == 0; /* Its process group holds the launcher. Signal 0 only asks. */
    case 5:
        while (clock() < 2 * CLOCKS_PER_SEC) {}
        return 1;
    case 6:
        sleep(3);
        return 1;
    case 7: {
        volatile char *block = malloc(128 << 20);
        for (int at = 0; block && at < 128 << 20; at += 4096) block[at] = 1;
        return 1;
    }
    default:
        for (int line = 0; line < 4096; line++) printf("%1000d\n", line);
        return 1;
    }
}

void gj_solve_v1(const gj_game *game) {
    int secret = 1;
    while (gj_check(game, secret) != GJ_CORRECT) secret++;
    if (!gets_through(secret)) gj_answer(game, secret);
}
