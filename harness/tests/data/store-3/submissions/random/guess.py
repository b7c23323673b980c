import os


def guess_my_number(game):
    low, high = game.min, game.max
    while low < high:
        guess = low + os.urandom(1)[0] % (high - low + 1)
        reply = game.ask(guess)
        low, high = (low if reply > 0 else guess - reply), (high if reply < 0 else guess - reply)
    return f"Your Number was {low}"
