"""Hides 1, since a bisection comes to the ends late."""

input()
while int(input()) != 1:
    print("lower", flush=True)
print("correct")
