"""Prints the lanes kernel's assembly for the CPU that Numba is told to compile for. None of it is run."""

import numba
import numpy as np

from helpers import variant
from spiaggia.engine.encoding import encode
from spiaggia.engine.lanes.rounds import play_rounds
from spiaggia.engine.lanes.state import new_state
from spiaggia.engine.output.round_arrays import blank_round_arrays

if __name__ == "__main__":
    arguments = (
        encode(variant()),
        new_state(),
        1,
        0,
        np.arange(1),
        0,
        blank_round_arrays(variant(), 1),
    )
    kinds = tuple(map(numba.typeof, arguments))
    play_rounds.compile(kinds)
    print(play_rounds.inspect_asm(kinds))
