// A solver that halves the open range with each guess.
package main

import "fmt"

// Game is the judge. CheckNumber replies "My Number is Lower", "My Number is Greater" or "CORRECT".
type Game interface {
	CheckNumber(n int) string
	Range() (min, max int)
}

// GuessMyNumber finds the secret and returns the sentence that names it.
func GuessMyNumber(game Game) string {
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

// The judge never runs main. Use it to try things out.
func main() {}
