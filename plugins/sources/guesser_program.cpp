// A guesser as a program: it halves the open range with each guess. Print anything else to std::cerr.
#include <iostream>
#include <numeric>
#include <string>

int main() {
    long long low, high;
    std::cin >> low >> high;
    for (;;) {
        long long guess = std::midpoint(low, high);
        std::cout << guess << std::endl; // endl flushes, so that the judge sees the guess.
        std::string reply;
        std::cin >> reply;
        if (reply == "lower") {
            high = guess - 1;
        } else if (reply == "higher") {
            low = guess + 1;
        } else {
            return 0;
        }
    }
}
