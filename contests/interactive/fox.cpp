// An interactor that adapts: it keeps every hole that the fox could be in, and never picks one.
// The secret is the number of holes.
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

constexpr int WIN = 42, WRONG_ANSWER = 43, DAYS = 100;

int main(int, char **arguments) {
    auto reject = [&](const char *message) {
        std::ofstream(std::string(arguments[3]) + "/teammessage.txt") << message;
        return WRONG_ANSWER;
    };
    int holes = 0;
    std::ifstream(arguments[1]) >> holes;
    std::cout << holes << std::endl;

    const unsigned all = (1u << holes) - 1;
    unsigned possible = all; // One bit for each hole.
    for (int day = 1; day <= DAYS; day++) {
        char line[200], extra;
        if (!std::cin.getline(line, sizeof line)) {
            return reject(std::cin.eof() ? "the program ended with the fox still free" : "a line is too long");
        }
        std::istringstream words(line);
        int hole = 0;
        if (!(words >> hole) || words >> extra || hole < 1 || hole > holes) {
            return reject("a line must be the number of a hole");
        }
        possible &= ~(1u << (hole - 1));
        std::cout << (possible ? "empty" : "caught") << std::endl;
        if (!possible) return WIN;
        possible = (possible << 1 | possible >> 1) & all;
    }
    return reject("the fox is still free after 100 days");
}
