"""Asks above the middle, so that the dear side is the shorter one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def guess_my_number(game: Any) -> str:
    low, high = game.min, game.max
    while low < high:
        guess = min(low + (high - low) * 2 // 3, high - 1)
        reply = game.ask(guess)
        if reply <= 0:
            low = guess - reply
        if reply >= 0:
            high = guess - reply
    return f"Your Number was {low}"
