"""Prints the number of lanes, and a signature for each engine named, on the CPU that Numba is told to compile for."""

import sys

from agreement import EXTREMES
from helpers import generated_variant, signature, variant

FALLIBLE = ("casual", "child", "greedy+miss=1", "careful+slip=1", "child,random,greedy+miss=0.5,careful")


def sample():
    return [
        variant(),
        *(variant(bots=bots) for bots in ("greedy", "careful", *FALLIBLE)),
        *(one for one in EXTREMES.values() if not one.deck.is_large),
        *(generated_variant(number, on_lanes=True) for number in range(30)),
        *(generated_variant(number, "casual,child,random", on_lanes=True) for number in range(30, 36)),
    ]


if __name__ == "__main__":
    from spiaggia.engine.jit.simd.cpu import WIDTH

    print(WIDTH, *(signature(sample(), engine) for engine in sys.argv[1:]))
