"""Finds the false heap among four heaps of three, and then the coin: 4 weighings."""

from __future__ import annotations


def weigh(left: list[int], right: list[int]) -> str:
    print("?", *left, "/", *right, flush=True)
    return input()


first, *others = ([coin, coin + 1, coin + 2] for coin in (1, 4, 7, 10))
replies = [weigh(first, other) for other in others]
if "even" in replies:
    odd = next(place for place in range(3) if replies[place] != "even")
    heap, is_heavy = others[odd], replies[odd] == "right"
else:
    heap, is_heavy = first, replies[0] == "left"

reply = weigh([heap[0]], [heap[1]])
if reply == "even":
    coin = heap[2]
elif (reply == "left") == is_heavy:
    coin = heap[0]
else:
    coin = heap[1]
print("!", coin, "heavy" if is_heavy else "light")
