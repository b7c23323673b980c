"""The module `generators`, which the auditor exercise's sample imports.

Each of these ends by itself whatever it is sent, so that a faulty auditor is graded on the cases,
and not on a sample that was left in its file.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    Guesses = Generator[int, str, None]


def guess_generator_1_correct(min_value: int, max_value: int) -> Guesses:
    """Halves the range."""
    while min_value <= max_value:
        middle = (min_value + max_value) // 2
        reply = yield middle
        if reply == "E":
            return
        min_value, max_value = (min_value, middle - 1) if reply == "G" else (middle + 1, max_value)


def guess_generator_2_lazy(min_value: int, max_value: int) -> Guesses:
    """Counts up."""
    for number in range(min_value, max_value + 1):
        if (yield number) == "E":
            return


def guess_generator_3_careless(min_value: int, max_value: int) -> Guesses:
    """Finds the number, and guesses on."""
    yield from guess_generator_1_correct(min_value, max_value)
    for number in (min_value, max_value, min_value):  # noqa: UP028  # A tuple has no `send`.
        yield number


def guess_generator_4_stupid(min_value: int, max_value: int) -> Guesses:
    """Walks away from the number."""
    number = (2 * min_value + max_value) // 3
    for _ in range(100):
        reply = yield number
        if reply == "E":
            return
        number += 1 if reply == "G" else -1
