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

typedef struct {
	uint32_t kind, lies;
	uint64_t too_high_limit;
} solver_rules;

static inline solver_rules rules_of(solver_game *game) {
	solver_rules plain = {0, 0, 0};
	return game->size < sizeof *game + sizeof plain ? plain : *(solver_rules *)(game + 1);
}

static inline int32_t check(solver_game *game, int64_t guess) {
	return game->check(game->host, guess);
}

static inline void answer(solver_game *game, const char *text, size_t length) {
	game->answer(game->host, text, length);
}
*/
import "C"

import (
	"strconv"
	"sync"

	"player/host"
)

// Solve is the contestant's GuessMyNumber.
var Solve func(game *Game) string

// Game is the value that a solver is given.
type Game struct {
	turn  sync.Mutex
	raw   *C.solver_game
	rules C.solver_rules
	kind  string
}

// Ask makes a guess, and returns the reply as its plain number.
func (game *Game) Ask(n int) int {
	game.turn.Lock()
	defer game.turn.Unlock()
	return int(C.check(game.raw, C.int64_t(n)))
}

// CheckNumber makes a guess, and returns the reply in words. Those describe the secret, not the guess.
func (game *Game) CheckNumber(n int) string {
	reply := game.Ask(n)
	switch game.kind {
	case "referee":
		return strconv.Itoa(reply)
	case "hot-cold":
		return [...]string{"COLDER", "SAME", "HOTTER"}[reply+1]
	}
	return [...]string{"My Number is Greater", "CORRECT", "My Number is Lower"}[reply+1]
}

// Rules returns which game is played, how many replies may be lies, and after how many too-high
// replies a guess is a foul (0 for no limit).
func (game *Game) Rules() (kind string, lies, tooHighLimit int) {
	return game.kind, int(game.rules.lies), int(game.rules.too_high_limit)
}

// Range returns the smallest and the largest possible secret.
func (game *Game) Range() (min, max int) {
	return int(game.raw.min), int(game.raw.max)
}

//export gj_solve_v1
func gj_solve_v1(raw *C.solver_game) {
	defer host.ReportPanic()
	rules := C.rules_of(raw)
	kind := [...]string{"higher-lower", "liar", "hot-cold", "referee"}[rules.kind]
	game := &Game{raw: raw, rules: rules, kind: kind}
	sentence := Solve(game)
	game.turn.Lock()
	C.answer(raw, C.CString(sentence), C.size_t(len(sentence)))
}
