"""The start of an auditor. It plays the generator and lists its guesses, but marks none yet.

Put "!" after each strange guess: one after a correct guess, one outside the range, or one that does
not move the way that the reply to the guess just before pointed. After the third, add "!!!" and stop.
"""

from __future__ import annotations

from collections.abc import Callable, Generator


def guess_generator_iterator(
    guess_generator: Callable[[int, int], Generator[int, str, None]],
    min_value: int,
    max_value: int,
    assumed_number: int,
) -> list[int | str]:
    transcript: list[int | str] = []
    generator = guess_generator(min_value, max_value)
    try:
        guess = next(generator)
        while True:
            transcript.append(guess)
            reply = "G" if guess > assumed_number else "L" if guess < assumed_number else "E"
            guess = generator.send(reply)
    except StopIteration:
        return transcript
