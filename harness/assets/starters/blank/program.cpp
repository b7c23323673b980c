// A program that talks with the judge in lines. Print anything else to std::cerr.
#include <iostream>

int main() {
    // Read and print what the statement says. End each line with endl, or the judge never sees it:
    //
    //   std::cout << question << std::endl;
    //   std::cin >> reply;
}
