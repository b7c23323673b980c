"""Compares the pair that splits the orders that are left most evenly: 7 comparisons at worst."""

from __future__ import annotations

from itertools import combinations, permutations

PARCELS = range(1, 6)
orders = list(permutations(PARCELS))


def fitting(lighter: int, heavier: int) -> list[tuple[int, ...]]:
    return [order for order in orders if order.index(lighter) < order.index(heavier)]


def unevenness(pair: tuple[int, int]) -> int:
    return abs(2 * len(fitting(*pair)) - len(orders))


while len(orders) > 1:
    one, other = min(combinations(PARCELS, 2), key=unevenness)
    print("?", one, other, flush=True)
    orders = fitting(one, other) if input() == "<" else fitting(other, one)
print("!", *orders[0])
