"""A solver that halves the open range with each guess."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:  # This block is only for your editor.
    from typing import Protocol

    class Game(Protocol):
        min: int
        max: int

        def check_number(self, n: int) -> str:
            """Replies "My Number is Lower", "My Number is Greater" or "CORRECT"."""


def guess_my_number(game: Game) -> str:
    low, high = game.min, game.max
    while True:
        guess = (low + high) // 2
        reply = game.check_number(guess)
        if reply == "My Number is Greater":
            low = guess + 1
        elif reply == "My Number is Lower":
            high = guess - 1
        else:
            return f"Your Number was {guess}"
