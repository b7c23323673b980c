// A guesser that halves the open range with each guess.
package main

// GuessGenerator yields guesses until one is right. The reply says that the guess was
// greater ("G") than the secret, less ("L"), or equal ("E").
func GuessGenerator(min, max int, yield func(int) string) {
	for {
		guess := min + int(uint(max-min)/2) // unsigned, because max-min can overflow
		switch yield(guess) {
		case "L":
			min = guess + 1
		case "G":
			max = guess - 1
		default:
			return
		}
	}
}

// The judge never runs main. Use it to try things out.
func main() {}
