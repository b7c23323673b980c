"""A solver that halves the open range with each guess."""

from __future__ import annotations


def guess_my_number(game: Game) -> str:
    if game.kind != "higher-lower" or game.too_high_limit:
        return f"Your Number was {count_up(game)}"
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


def count_up(game: Game) -> int:
    """Slow, but legal in the games where halving is not."""
    guess, hot_cold = game.min, game.kind == "hot-cold"
    if hot_cold:
        game.ask(guess)
    while guess < game.max and (game.ask(guess + 1) == 1 if hot_cold else game.ask(guess) != 0):
        guess += 1
    return guess


TYPE_CHECKING = False
if TYPE_CHECKING:  # This block is only for your editor.
    from typing import Protocol

    class Game(Protocol):
        min: int
        max: int
        kind: str  # "higher-lower", "liar", "hot-cold" or "referee"
        lies: int
        too_high_limit: int | None

        def check_number(self, n: int) -> str:
            """Replies "My Number is Lower", "My Number is Greater" or "CORRECT"."""

        def ask(self, n: int) -> int:
            """Gives the reply as its plain number, in any game."""
