"""The well-known answer: each step of the first egg is one floor shorter than the last."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def guess_my_number(game: Any) -> str:
    low, step = game.min, 14
    while (reply := game.ask(floor := min(low + step - 1, game.max))) < 0:
        low, step = floor + 1, step - 1
    if reply == 0:
        low = floor
    while low < floor and game.ask(low) != 0:
        low += 1
    return f"Your Number was {low}"
