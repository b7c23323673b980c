"""Hides the number in the middle, and sticks to it."""

number = (int(input()) + 1) // 2
while (guess := int(input())) != number:
    print("higher" if number > guess else "lower", flush=True)
print("correct")
