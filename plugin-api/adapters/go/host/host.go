// Package host holds what the adapters share. The contestant's package imports it,
// so it is initialized first.
package host

// #include <stdlib.h>
import "C"

import (
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"strings"
)

const shownFrames = 20

func init() {
	rand.Seed(playerSeed)
}

// gj_await_runtime does nothing, but like any export it waits until Go has started.
//
//export gj_await_runtime
func gj_await_runtime() {}

// ReportPanic, when deferred, prints a panic with the contestant's own frames and aborts.
func ReportPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	callers := make([]uintptr, shownFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	place, trace := "", ""
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "player.") && frame.Function != "player.GjMain" {
			at := fmt.Sprintf("%s:%d", strings.TrimPrefix(frame.File, "player/"), frame.Line)
			trace += fmt.Sprintf("  %s, in %s\n", at, strings.TrimPrefix(frame.Function, "player."))
			if place == "" {
				place = " at " + at
			}
		}
	}
	fmt.Fprintf(os.Stderr, "panicked%s: %v\n%s", place, cause, trace)
	C.abort()
}
