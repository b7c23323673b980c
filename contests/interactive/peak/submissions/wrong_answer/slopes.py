"""Bisects by the slope, which takes two heights for each halving."""


def height(point: int) -> int:
    print("?", point, flush=True)
    return int(input())


low, high = 1, int(input().split()[0])
while low < high:
    middle = (low + high) // 2
    if height(middle) < height(middle + 1):
        low = middle + 1
    else:
        high = middle
print("!", low)
