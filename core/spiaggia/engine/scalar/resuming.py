"""Going on from the middle of a step, where a hook asked a question. This follows `lay` and `resolve` in phases.py."""

from spiaggia.engine.jit.compiling import Record, routine
from spiaggia.engine.scalar.events import Log
from spiaggia.engine.scalar.hooks import AFTER_CAPTURE, AFTER_MOVE, AFTER_TURN, let_mods_act
from spiaggia.engine.scalar.phases import capture_unusually, continue_wave, finish_opening, hand_over, start_wave


@routine
def resume(setup: Record, at: Record, log: Log, call: Record) -> bool:
    """Make a desk's call again, from the position before it, and finish that step. Returns whether the wave is over."""
    hook, slot = call.hook, call.slot
    let_mods_act(setup, at, log, hook, call.card, slot, call.corner, call.mod)
    if hook == AFTER_MOVE:
        capture_unusually(setup, at, log, slot - 1)
    if hook in (AFTER_MOVE, AFTER_CAPTURE):
        return continue_wave(setup, at, log, slot - 1)
    if hook == AFTER_TURN:
        hand_over(setup, at, log)
    else:
        finish_opening(setup, at, log)
    return start_wave(setup, at, log)
