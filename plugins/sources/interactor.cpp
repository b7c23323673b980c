// An interactor: a treasure lies on a square board, whose side the player reads first.
//
// `? X Y` asks how many steps away the treasure is, and `! X Y` digs. Both count from 0.
// It is called as `interactor INPUT ANSWER FEEDBACK_DIR/`, and INPUT holds the secret.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

constexpr int WIN = 42, WRONG_ANSWER = 43; // Any other status is the interactor's own fault.
constexpr int SIDE = 8, LONGEST_LINE = 200;
constexpr auto NO_MOVE = "a line must be like `? 2 5` or `! 2 5`";

int main(int, char **arguments) {
    auto reject = [&](const char *message) {
        std::ofstream(std::string(arguments[3]) + "/teammessage.txt") << message;
        return WRONG_ANSWER;
    };
    int secret = 0;
    std::ifstream(arguments[1]) >> secret;
    std::cout << SIDE << std::endl;

    // The judge counts queries by lines, so take one move from each line.
    char line[LONGEST_LINE];
    while (std::cin.getline(line, sizeof line)) {
        std::istringstream words(line);
        char kind = words.get(), extra;
        int x, y;
        if ((kind != '?' && kind != '!') || !(words >> x >> y) || words >> extra) return reject(NO_MOVE);
        if (x < 0 || x >= SIDE || y < 0 || y >= SIDE) return reject("that square is not on the board");
        int steps = std::abs(x - secret % SIDE) + std::abs(y - secret / SIDE);
        if (kind == '!') return steps == 0 ? WIN : reject("the treasure is not there");
        std::cout << steps << std::endl;
    }
    return reject(std::cin.eof() ? "the program ended without digging" : NO_MOVE);
}
