"""Knuth's Mastermind, written the obvious way and with no thought for speed."""

from collections import Counter

PEGS = [[code // 6**place % 6 for place in range(4)] for code in range(1296)]


def reply(secret, guess):
    wrong = [(one, other) for one, other in zip(PEGS[secret], PEGS[guess]) if one != other]
    left = [one for one, _ in wrong]
    misplaced = 0
    for _, colour in wrong:
        if colour in left:
            left.remove(colour)
            misplaced += 1
    return 10 * len(wrong) + misplaced


def guess_my_number(game):
    possible, guess = list(range(1296)), 7
    while answer := game.ask(guess):
        possible = [code for code in possible if reply(code, guess) == answer]
        if len(possible) <= 2:
            guess = possible[0]
            continue
        guess = min(
            range(1296),
            key=lambda guess: (
                max(Counter(reply(code, guess) for code in possible).values()),
                guess not in possible,
            ),
        )
    return f"Your Number was {guess}"
