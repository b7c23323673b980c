// A solver that halves the open range with each guess.
package main

import "fmt"

// Game is the judge. CheckNumber replies "My Number is Lower", "My Number is Greater" or "CORRECT".
// Ask gives the reply as its plain number, in any game.
type Game interface {
	CheckNumber(n int) string
	Ask(n int) int
	Range() (min, max int)
	Rules() (kind string, lies, tooHighLimit int)
}

// GuessMyNumber finds the secret and returns the sentence that names it.
func GuessMyNumber(game Game) string {
	if kind, _, tooHighLimit := game.Rules(); kind != "higher-lower" || tooHighLimit > 0 {
		return fmt.Sprintf("Your Number was %d", countUp(game, kind == "hot-cold"))
	}
	low, high := game.Range()
	for {
		guess := low + int(uint(high-low)/2) // unsigned, because high-low can overflow
		switch game.CheckNumber(guess) {
		case "My Number is Greater":
			low = guess + 1
		case "My Number is Lower":
			high = guess - 1
		default:
			return fmt.Sprintf("Your Number was %d", guess)
		}
	}
}

// countUp is slow, but legal in the games where halving is not.
func countUp(game Game, hotCold bool) int {
	guess, high := game.Range()
	if hotCold {
		game.Ask(guess)
	}
	for guess < high && (hotCold && game.Ask(guess+1) == 1 || !hotCold && game.Ask(guess) != 0) {
		guess++
	}
	return guess
}

// The judge never runs main. Use it to try things out.
func main() {}
