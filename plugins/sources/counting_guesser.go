// A guesser that counts up. It is slow, but no lie misleads it, and it is never too high.
package main

// GuessGenerator hands each guess to yield, which replies "G" (too high), "L" (too low) or "E".
func GuessGenerator(min, max int, yield func(int) string) {
	for guess := min; yield(guess) != "E"; guess++ {
	}
}

// The judge never runs main. Use it to try things out.
func main() {}
