"""Mirrors the guess before in the middle of what is left, as far as the range allows."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def guess_my_number(game: Any) -> str:
    low, high = game.min, game.max
    guess = (low + high) // 2
    game.ask(guess)
    while low < high:
        before, guess = guess, min(max(low + high - guess, game.min), game.max)
        if guess == before:
            guess += 1
        side = game.ask(guess) * (1 if guess > before else -1)
        if side > 0:
            low = max(low, (before + guess) // 2 + 1)
        elif side < 0:
            high = min(high, (before + guess - 1) // 2)
        else:
            low = high = (before + guess) // 2
    return f"Your Number was {low}"
