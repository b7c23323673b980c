from __future__ import annotations

from collections.abc import Callable, Generator


def guess_generator_iterator(
    guess_generator: Callable[[int, int], Generator[int, str, None]],
    min_value: int,
    max_value: int,
    assumed_number: int,
) -> list[int | str]:
    """Plays one game, and returns its guesses with a "!" after each strange one."""
    generator = guess_generator(min_value, max_value)
    transcript: list[int | str] = [next(generator)]
    # Your turn: reply with generator.send, which gives the next guess or raises StopIteration.
    return transcript
