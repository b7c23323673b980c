"""Sweeps to the right and back again: 39 days at worst."""

holes = int(input())
sweep = list(range(1, holes + 1))
for hole in sweep + sweep[::-1]:
    print(hole, flush=True)
    if input() == "caught":
        break
