"""Measures every point."""


def height(point: int) -> int:
    print("?", point, flush=True)
    return int(input())


points, _ = map(int, input().split())
print("!", max(range(1, points + 1), key=height))
