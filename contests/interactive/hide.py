"""The contestant hides a number, and this interactor guesses. The secret is the largest allowed."""

import sys
from pathlib import Path
from typing import NoReturn

WIN, WRONG_ANSWER = 42, 43
LONGEST_LINE = 200


def reject(message: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(message)
    sys.exit(WRONG_ANSWER)


def read_line() -> str:
    line = sys.stdin.readline(LONGEST_LINE)
    if not line:
        reject("the program ended without a reply")
    if len(line) == LONGEST_LINE:
        reject("a line is too long")
    return line.rstrip()


largest = int(Path(sys.argv[1]).read_text())
print(largest, flush=True)
low, high, guesses = 1, largest, 0
while low <= high:
    guesses += 1
    # Of two middles it takes each in turn, so that neither end is always the safe one.
    guess = (low + high + guesses % 2) // 2
    print(guess, flush=True)
    reply = read_line()
    if reply == "higher":
        low = guess + 1
    elif reply == "lower":
        high = guess - 1
    elif reply != "correct":
        reject("each guess needs a reply: `higher`, `lower` or `correct`")
    elif guesses < largest.bit_length():
        reject(f"the number was found at guess {guesses}, before guess {largest.bit_length()}")
    else:
        sys.exit(WIN)
reject("no number fits all the replies")
