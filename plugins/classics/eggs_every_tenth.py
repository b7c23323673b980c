"""Drops the first egg from every tenth floor, and the second from each floor between."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def guess_my_number(game: Any) -> str:
    low, high, step = game.min, game.max, 10
    while low < high:
        floor = min(low + step - 1, high)
        reply = game.ask(floor)
        if reply < 0:
            low = floor + 1
        elif reply > 0:
            high, step = floor - 1, 1
        else:
            low = high = floor
    return f"Your Number was {low}"
