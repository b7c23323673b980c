"""A guesser that counts up. It is slow, but no lie misleads it, and it is never too high."""

from __future__ import annotations

from collections.abc import Generator


def guess_generator(min_value: int, max_value: int) -> Generator[int, str, None]:
    """The reply is "G" for a guess that is too high, "L" for one too low, or "E"."""
    for guess in range(min_value, max_value + 1):
        if (yield guess) == "E":
            return
