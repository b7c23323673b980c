// Package solver exports a Go solver through the C ABI.
package solver

/*
#include <stdint.h>
#include <stddef.h>

// gj_game again, since cgo cannot export a function that the header declares with const.
typedef struct {
	uint32_t size;
	int64_t min, max;
	uint64_t seed;
	void *host;
	int32_t (*check)(void *, int64_t);
	void (*answer)(void *, const char *, size_t);
} solver_game;

static inline int32_t check(solver_game *game, int64_t guess) {
	return game->check(game->host, guess);
}

static inline void answer(solver_game *game, const char *text, size_t length) {
	game->answer(game->host, text, length);
}
*/
import "C"

import (
	"sync"

	"player/host"
)

// Solve is the contestant's GuessMyNumber.
var Solve func(game *Game) string

// Game is the value that a solver is given.
type Game struct {
	turn sync.Mutex
	raw  *C.solver_game
}

// CheckNumber makes a guess. The reply describes the secret, not the guess.
func (game *Game) CheckNumber(n int) string {
	game.turn.Lock()
	defer game.turn.Unlock()
	switch C.check(game.raw, C.int64_t(n)) {
	case 1:
		return "My Number is Lower"
	case -1:
		return "My Number is Greater"
	}
	return "CORRECT"
}

// Range returns the smallest and the largest possible secret.
func (game *Game) Range() (min, max int) {
	return int(game.raw.min), int(game.raw.max)
}

//export gj_solve_v1
func gj_solve_v1(raw *C.solver_game) {
	defer host.ReportPanic()
	game := &Game{raw: raw}
	sentence := Solve(game)
	game.turn.Lock()
	C.answer(raw, C.CString(sentence), C.size_t(len(sentence)))
}
