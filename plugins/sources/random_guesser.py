"""Guesses at random within what is still open. `random` starts from the player seed."""

from __future__ import annotations

import random
from collections.abc import Generator


def overshooting(min_value: int, max_value: int) -> Generator[int, str, None]:
    """A common slip: unlike `range`, `randint` includes its upper end, so the + 1 is too much."""
    while True:
        guess = random.randint(min_value, max_value + 1)
        reply = yield guess
        if reply == "L":
            min_value = guess + 1
        elif reply == "G":
            max_value = guess - 1
        else:
            return


def corrected(min_value: int, max_value: int) -> Generator[int, str, None]:
    while True:
        guess = random.randint(min_value, max_value)
        reply = yield guess
        if reply == "L":
            min_value = guess + 1
        elif reply == "G":
            max_value = guess - 1
        else:
            return
