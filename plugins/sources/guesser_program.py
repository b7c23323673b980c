"""A guesser as a program: it halves the open range with each guess.

Print anything else with `file=sys.stderr`.
"""

low, high = map(int, input().split())
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "lower":
        high = guess - 1
    elif reply == "higher":
        low = guess + 1
    else:
        break
