"""Mostly bisects. Its dice depend on its seed and on the replies so far, so it is reproducible."""

import random

dice = random.Random(SEED)


def guess_my_number(game):
    low, high = game.min, game.max
    for turn in range(14):
        roll = dice.randrange(60)
        if low >= high or turn > 1 and roll == 0:
            break
        if turn > 1 and roll == 1:
            raise ValueError(turn)
        if roll % 3 == 0:
            print(roll, random.random(), end=" \n"[roll % 2])
        guess = low + (high - low) * (roll + 20) // 100
        reply = game.ask(guess)
        dice.seed(dice.random() + reply)
        if reply >= 0:
            high = guess - (reply > 0)
        if reply <= 0:
            low = guess + (reply < 0)
    return f"Your Number was {low}"
