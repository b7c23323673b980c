"""A referee that says in how many bits a guess differs from the secret."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:  # This block is only for your editor.
    from typing import Protocol

    class Turn(Protocol):
        min: int
        max: int
        secret: int
        guesses: list[int]  # this game's so far, the new one last
        reply: int  # starts as 0
        cost: int  # starts as 1
        foul: str | None  # text here loses the game
        text: str | None  # a few words on the move, which feedback shows


def referee(turn: Turn) -> None:
    guess = turn.guesses[-1]
    if not turn.min <= guess <= turn.max:
        turn.foul = "a guess must be within the range"
    turn.reply = bin(guess ^ turn.secret).count("1")
    turn.text = f"bits that differ: {turn.reply}"
