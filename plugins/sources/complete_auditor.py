"""An auditor that wins every case."""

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
    before, reply, found, strikes = 0, "", False, 0
    try:
        guess = next(generator)
        while True:
            transcript.append(guess)
            outside = not min_value <= guess <= max_value
            not_lower = reply == "G" and guess >= before
            not_higher = reply == "L" and guess <= before
            if found or outside or not_lower or not_higher:
                transcript.append("!")
                strikes += 1
            if strikes == 3:
                return [*transcript, "!!!"]
            reply = "G" if guess > assumed_number else "L" if guess < assumed_number else "E"
            before, found = guess, found or reply == "E"
            guess = generator.send(reply)
    except StopIteration:
        return transcript
