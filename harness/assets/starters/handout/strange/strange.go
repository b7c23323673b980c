package main

// GuessGenerator yields guesses until one is the secret. The reply says that the guess was
// greater ("G") than the secret, less ("L") or equal ("E").
func GuessGenerator(min, max int, yield func(int) string) {
	if yield(min) == "E" {
		return
	}
	// Your turn: use the reply, and go on guessing.
}

// The judge never runs main. Use it to try things out.
func main() {}
