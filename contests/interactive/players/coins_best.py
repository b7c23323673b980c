"""Three weighings, fixed in advance. Each coin has its own way through them."""

# Left pan, right pan or neither. No way is another's mirror image, so heavy and light differ too.
WAYS = "LL- L-L L-- L-R --R -RL -R- -RR RLL RL- RLR RRL".split()
MIRROR = str.maketrans("LR", "RL")

sunk = ""
for weighing in range(3):
    left = [coin for coin, way in enumerate(WAYS, 1) if way[weighing] == "L"]
    right = [coin for coin, way in enumerate(WAYS, 1) if way[weighing] == "R"]
    print("?", *left, "/", *right, flush=True)
    sunk += {"left": "L", "right": "R", "even": "-"}[input()]
if sunk in WAYS:
    print("!", WAYS.index(sunk) + 1, "heavy")
else:
    print("!", WAYS.index(sunk.translate(MIRROR)) + 1, "light")
