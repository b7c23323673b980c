"""A test case holds the number of points, the measurements allowed, and the summit."""

import itertools
import random
import re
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
        reject("the program ended without an answer")
    if len(line) == LONGEST_LINE:
        reject("a line is too long")
    return line.rstrip()


case = Path(sys.argv[1]).read_text()
points, allowed, summit = map(int, case.split())
# Steps of very different sizes, so that a few heights say little about the rest.
dice = random.Random(case)
heights = {summit: dice.randrange(10**9, 2 * 10**9)}
for point in range(summit - 1, 0, -1):
    heights[point] = heights[point + 1] - 2 ** dice.randrange(20)
for point in range(summit + 1, points + 1):
    heights[point] = heights[point - 1] - 2 ** dice.randrange(20)

print(points, allowed, flush=True)
for measured in itertools.count():
    move = re.fullmatch(r"([?!]) +([0-9]+)", read_line())
    if not move or int(move[2]) not in heights:
        reject("a line must be `?` or `!`, and then a point of the ridge")
    if move[1] == "!":
        if int(move[2]) != summit:
            reject("that point is not the summit")
        sys.exit(WIN)
    if measured == allowed:
        reject(f"only {allowed} heights may be measured")
    print(heights[int(move[2])], flush=True)
