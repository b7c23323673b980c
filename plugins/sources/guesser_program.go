// A guesser as a program: it halves the open range with each guess. Print anything else to os.Stderr.
package main

import "fmt"

func main() {
	var low, high int
	fmt.Scan(&low, &high)
	for {
		// Unsigned, because high - low can overflow.
		guess := low + int(uint(high-low)/2)
		fmt.Println(guess)
		var reply string
		fmt.Scan(&reply)
		switch reply {
		case "lower":
			high = guess - 1
		case "higher":
			low = guess + 1
		default:
			return
		}
	}
}
