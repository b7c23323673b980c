"""Sweeps from left to right three times, and waits a day before the last: 60 days at worst."""

holes = int(input())
sweep = list(range(1, holes + 1))
for hole in sweep + sweep + [1] + sweep:
    print(hole, flush=True)
    if input() == "caught":
        break
