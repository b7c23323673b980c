# Hand in player.c itself, or the library that `make` builds.
CFLAGS = -std=gnu17 -O2 -Wall -Wextra

player.so: player.c guessjudge.h
	$(CC) $(CFLAGS) -shared -fPIC -o $@ player.c -lm -pthread

.PHONY: check
check: player.so
	guessjudge check player.so
