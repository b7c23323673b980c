"""Asks at both ends of what is left, which halves it in two queries."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def guess_my_number(game: Any) -> str:
    low, high = game.min, game.max
    while low < high:
        game.check_number(low)
        reply = game.check_number(high)
        if reply == "HOTTER":
            low = (low + high) // 2 + 1
        elif reply == "COLDER":
            high = (low + high - 1) // 2
        else:
            low = high = (low + high) // 2
    return f"Your Number was {low}"
