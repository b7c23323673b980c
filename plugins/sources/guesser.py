"""A guesser that halves the open range with each guess."""

from __future__ import annotations

from collections.abc import Generator


def guess_generator(min_value: int, max_value: int) -> Generator[int, str, None]:
    """The reply says that the guess was greater ("G") than the secret, less ("L") or equal ("E")."""
    while True:
        guess = (min_value + max_value) // 2
        reply = yield guess
        if reply == "L":
            min_value = guess + 1
        elif reply == "G":
            max_value = guess - 1
        else:
            return
