// Package guesser exports a Go guesser through the C ABI.
package guesser

/*
#include <stdint.h>

// The start of gj_game.
typedef struct {
	uint32_t size;
	int64_t min, max;
} guesser_game;
*/
import "C"

import (
	"unsafe"

	"player/host"
)

// Generate is the contestant's GuessGenerator.
var Generate func(min, max int, yield func(int) string)

// A process plays one game, so these are all its state.
var (
	guesses = make(chan int)
	replies = make(chan string)
	words   = map[C.int32_t]string{1: "G", -1: "L", 0: "E"}
)

//export gj_guesser_start_v1
func gj_guesser_start_v1(game *C.guesser_game) unsafe.Pointer {
	go func() {
		defer close(guesses)
		defer host.ReportPanic()
		Generate(int(game.min), int(game.max), func(guess int) string {
			guesses <- guess
			return <-replies
		})
	}()
	return nil
}

//export gj_guesser_next_v1
func gj_guesser_next_v1(_ unsafe.Pointer, reply C.int32_t, guess *C.int64_t) C.int32_t {
	if word, isReply := words[reply]; isReply {
		replies <- word
	}
	next, more := <-guesses
	if !more {
		return 0
	}
	*guess = C.int64_t(next)
	return 1
}
