from typing import Any


def guess_my_number(game: Any) -> str:
    """Finds the secret, from game.min to game.max, and returns the sentence that names it.

    game.check_number(n) replies "My Number is Lower", "My Number is Greater" or "CORRECT".
    """
    guess = game.min
    game.check_number(guess)
    # Your turn: use the reply, and ask until you know the secret.
    return f"Your Number was {guess}"
