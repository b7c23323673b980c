/* The yardstick for a query: two processes pass a number back and forth over two pipes.
 *
 *     echo ROUND_TRIPS
 */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int up[2], down[2], status;
    if (argc != 2 || pipe(up) || pipe(down)) return 2;
    long trips = atol(argv[1]), number = 0;
    const ssize_t size = sizeof number;
    pid_t child = fork();
    if (child < 0) return 1;
    for (long trip = 0; trip < trips; trip++) {
        int passed = child ? read(up[0], &number, size) == size && write(down[1], &number, size) == size
                           : write(up[1], &trip, size) == size && read(down[0], &number, size) == size;
        if (!passed) return 1;
    }
    return child && (wait(&status) < 0 || status != 0);
}
