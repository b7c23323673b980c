"""The false coin among twelve. The secrets 0 to 23 stand for each coin, heavy and light."""

import sys
from pathlib import Path
from typing import NoReturn

WIN, WRONG_ANSWER = 42, 43
LONGEST_LINE = 200
COINS = [str(number) for number in range(1, 13)]


def reject(message: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(message)
    sys.exit(WRONG_ANSWER)


def read_line() -> str:
    line = sys.stdin.readline(LONGEST_LINE)
    if not line:
        reject("the program ended without an answer")
    if len(line) == LONGEST_LINE:
        reject("a line is too long")
    return line.rstrip()


def weigh(pans: str, false_coin: str, is_heavy: bool) -> str:
    left, _, right = (part.split() for part in pans.partition("/"))
    if len(left) != len(right):
        reject("both pans must hold the same number of coins")
    if len(set(left + right) & set(COINS)) != len(left + right):
        reject("a weighing takes coins from 1 to 12, each at most once")
    if false_coin in left:
        return "left" if is_heavy else "right"
    if false_coin in right:
        return "right" if is_heavy else "left"
    return "even"


secret = int(Path(sys.argv[1]).read_text())
false_coin, is_heavy = COINS[secret // 2], secret % 2 == 0
answer = f"! {false_coin} {'heavy' if is_heavy else 'light'}"
while (line := read_line()).startswith("?"):
    print(weigh(line[1:], false_coin, is_heavy), flush=True)
if line.split() != answer.split():
    reject(f"the last line is neither a weighing nor the right answer, which is `{answer}`")
sys.exit(WIN)
