# Hand in player.cpp itself, or the library that `make` builds.
CXXFLAGS = -std=gnu++20 -O2 -Wall -Wextra

player.so: player.cpp guessjudge.h
	$(CXX) $(CXXFLAGS) -shared -fPIC -o $@ player.cpp -pthread

.PHONY: check
check: player.so
	guessjudge check player.so
