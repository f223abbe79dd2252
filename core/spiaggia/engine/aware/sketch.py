"""The *sketch*: the copies of a position on which an aware bot tries what the mods would score."""

import numpy as np
from numba import from_dtype

from spiaggia.engine.jit.addresses import record_reader
from spiaggia.engine.jit.compiling import Array, Record, phase
from spiaggia.engine.scalar.position import POSITION

WORLDS = 4  # in which a move is tried, if its points depend on luck or on hidden cards

SKETCH = np.dtype(
    [
        ("copy", POSITION),  # the move is made here
        ("worlds", POSITION, WORLDS),
        ("leads", np.int64, WORLDS),  # the mover's lead in each, before any move
        ("dealt", np.int64),  # how many worlds this decision has needed so far, or -1 before its first trial
        ("lead", np.int64),  # the lead in the real position
        ("is_open", np.int64),  # whether that was found without reading anything hidden
        ("is_chancy", np.int64),  # whether the last trial's actions met luck, or what another seat hides
        ("is_hidden", np.int64),  # whether they or its scoring did
        ("key", np.int64),  # of the decision's luck
        ("stream", np.uint16, 4),
        ("sunk", np.int64, 8),  # by place in the hand: see `_sunk_cost`
        ("sunk_known", np.int64),  # the places for which this decision has worked that out
        ("trying", np.int64),  # so that a fault's message can say so
    ],
    align=True,
)
_sketch_at = record_reader(from_dtype(SKETCH))


def sketch_beside(setups: Array) -> Array:
    """An array of the setup's sketch, or an empty one if it has none."""
    return setups.base[len(setups.base) - SKETCH.itemsize * bool(setups["sketch"][0]) :].view(SKETCH)


@phase
def sketch_of(setup: Record) -> Record:
    return _sketch_at(setup.sketch)
