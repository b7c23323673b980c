"""An interactor: a treasure lies on a square board, whose side the player reads first.

`? X Y` asks how many steps away the treasure is, and `! X Y` digs. Both count from 0.
It is called as `interactor INPUT ANSWER FEEDBACK_DIR/`, and INPUT holds the secret.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

WIN, WRONG_ANSWER = 42, 43  # Any other status is the interactor's own fault.
SIDE = 8
LONGEST_LINE = 200


def reject(message: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(message)
    sys.exit(WRONG_ANSWER)


treasure_y, treasure_x = divmod(int(Path(sys.argv[1]).read_text()), SIDE)
print(SIDE, flush=True)
# The judge counts queries by lines, so take one move from each line.
while line := sys.stdin.readline(LONGEST_LINE):
    move = re.fullmatch(r"([?!]) +([0-9]+) +([0-9]+)\s*", line)
    if not move or len(line) == LONGEST_LINE:
        reject("a line must be like `? 2 5` or `! 2 5`")
    x, y = int(move[2]), int(move[3])
    if x >= SIDE or y >= SIDE:
        reject("that square is not on the board")
    steps = abs(x - treasure_x) + abs(y - treasure_y)
    if move[1] == "?":
        print(steps, flush=True)
    elif steps == 0:
        sys.exit(WIN)
    else:
        reject("the treasure is not there")
reject("the program ended without digging")
