"""Picks no number, and keeps the larger part of those that still fit."""

low, high = 1, int(input())
while low < high:
    guess = int(input())
    if high - guess > guess - low:
        low = guess + 1
        print("higher", flush=True)
    else:
        high = guess - 1
        print("lower", flush=True)
input()
print("correct")
