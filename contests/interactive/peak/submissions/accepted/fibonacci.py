"""Cuts the ridge at Fibonacci numbers, so that each step can use one height of the step before."""

from functools import lru_cache

points, _ = map(int, input().split())


@lru_cache(maxsize=None)
def height(point: int) -> int:
    if point > points:
        return -point
    print("?", point, flush=True)
    return int(input())


# The summit lies strictly between `start` and `start + short + long`.
start, short, long = 0, 1, 1
while short + long <= points:
    short, long = long, short + long
while short < long:
    if height(start + short) < height(start + long):
        start += short
    short, long = long - short, short
print("!", start + 1)
