package main

import "fmt"

// Game is the judge. CheckNumber replies "My Number is Lower", "My Number is Greater" or "CORRECT".
type Game interface {
	CheckNumber(n int) string
	Range() (min, max int)
}

// GuessMyNumber finds the secret, and returns the sentence that names it.
func GuessMyNumber(game Game) string {
	guess, _ := game.Range()
	game.CheckNumber(guess)
	// Your turn: use the reply, and ask until you know the secret.
	return fmt.Sprintf("Your Number was %d", guess)
}

// The judge never runs main. Use it to try things out.
func main() {}
