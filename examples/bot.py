"""A player for any game: korong match yavalath --agents 'exec:python3 examples/bot.py',random

It prefers the moves that end near the middle of the board."""

import json
import math
import sys
from statistics import fmean
from typing import Any


def choose(view: dict[str, Any]) -> str:
    places: dict[str, list[float]] = {cell["name"]: cell["position"] for cell in view["cells"]}
    middle = [fmean(axis) for axis in zip(*places.values())]
    moves: list[str] = view["moves"]
    return min(moves, key=lambda move: math.dist(places.get(move.split()[-1], middle), middle))


for line in sys.stdin:
    print(choose(json.loads(line)), flush=True)
