// Package program exports a Go program's main.
package program

import "C"

import (
	"os"

	"player/host"
)

// Main is the contestant's main.
var Main func()

//export gj_main
func gj_main() {
	defer host.ReportPanic()
	os.Args = os.Args[:1]
	Main()
	os.Exit(0)
}
