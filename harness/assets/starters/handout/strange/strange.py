from collections.abc import Generator


def guess_generator(min_value: int, max_value: int) -> "Generator[int, str, None]":
    """Yields guesses until one is the secret.

    The reply says that the guess was greater ("G") than the secret, less ("L") or equal ("E").
    """
    reply = yield min_value
    if reply == "E":
        return
    # Your turn: use the reply, and go on guessing.
