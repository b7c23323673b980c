"""Leaves out the two ends, from which the fox can only come back: 36 days at worst."""

holes = int(input())
sweep = list(range(2, holes))
for hole in sweep + sweep[::-1]:
    print(hole, flush=True)
    if input() == "caught":
        break
