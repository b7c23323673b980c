// A program that talks with the judge in lines. Print anything else to os.Stderr.
package main

func main() {
	// Read and print what the statement says. With "fmt" imported, the judge sees each line at once:
	//
	//	fmt.Println(question)
	//	fmt.Scan(&reply)
}
