"""Weighs coin 1 against each other coin: 11 weighings."""

replies = {}
for coin in range(2, 13):
    print("? 1 /", coin, flush=True)
    replies[coin] = input()
uneven = [coin for coin in replies if replies[coin] != "even"]
if len(uneven) > 1:
    print("! 1", "heavy" if replies[2] == "left" else "light")
else:
    print("!", uneven[0], "heavy" if replies[uneven[0]] == "right" else "light")
