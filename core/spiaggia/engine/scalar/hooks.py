"""Calling the mods' hooks. They are machine code whose addresses the setup holds, so a new mod recompiles nothing."""

from __future__ import annotations

from numba import from_dtype, types

from spiaggia.engine.card_sets import NO_CARDS
from spiaggia.engine.jit.addresses import address_caller
from spiaggia.engine.jit.compiling import Record, hot_routine, phase, routine
from spiaggia.engine.scalar.events import LOG, Log
from spiaggia.engine.scalar.position import POSITION, copy_position
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.engine.setup import SETUP
from spiaggia.mods.hooks import Hook

FITS, ALLOWS, AFTER_DEAL, AFTER_MOVE, AFTER_CAPTURE, AFTER_TURN, SCORE, BEFORE_TURN = (hook.value for hook in Hook)
# The arguments are the setup, the position, the log, the mod's number, and three numbers for the hook.
HOOK_SIGNATURE = types.int64(*map(from_dtype, (SETUP, POSITION, LOG)), *[types.int64] * 4)
_call_address = address_caller(HOOK_SIGNATURE)


@phase
def run_hook(setup: Record, at: Record, mod: int, hook: int, log: Log, first: int, second: int, third: int) -> int:
    """Call a hook without counting the call. One may run inside another, while a bot tries its answers."""
    outer, setup.running = setup.running, 1 + 8 * mod + hook  # so that an error can name both
    answer = _call_address(setup.hook_code[mod, hook], (setup, at, log, mod, first, second, third))
    setup.running = outer
    return answer


@phase
def call_hook(setup: Record, at: Record, mod: int, hook: int, log: Log, first: int, second: int, third: int) -> int:
    answer = run_hook(setup, at, mod, hook, log, first, second, third)
    setup.hook_calls[mod, hook] += 1
    return answer


@hot_routine
def _call_at_desk(setup: Record, at: Record, log: Log, mod: int, hook: int, card: int, slot: int, corner: int) -> bool:
    """Call a hook that may ask. Returns False if a question now waits for Python."""
    desk = desk_of(setup)
    if not desk.waiting:
        desk.mod, desk.hook, desk.card, desk.slot, desk.corner, desk.planned = mod, hook, card, slot, corner, -1
        for seat in range(setup.players if setup.watching else 0):
            at.offered[seat], at.picks[seat] = NO_CARDS, 0
        copy_position(setup, desk.before, at)
        run_hook(setup, at, mod, hook, log, card, slot, corner)
        desk.given = at.is_rigged = 0
    return not desk.waiting


@routine
def let_mods_act(setup: Record, at: Record, log: Log, hook: int, card: int, slot: int, corner: int, first: int) -> None:
    """Call a hook in each mod that has it, from the mod `first` on."""
    for mod in range(first, setup.mod_count):
        if setup.hook_code[mod, hook]:
            at.actions = at.questions = at.rolls = at.looked_at = 0
            if not setup.desk:
                run_hook(setup, at, mod, hook, log, card, slot, corner)
            elif not _call_at_desk(setup, at, log, mod, hook, card, slot, corner):
                return
            setup.hook_calls[mod, hook] += 1
            setup.hook_effects[mod, hook] += at.actions > 0


@routine
def let_mods_score(setup: Record, at: Record) -> None:
    for mod in range(setup.mod_count):
        for seat in range(setup.players if setup.hook_code[mod, SCORE] else 0):
            setup.hook_effects[mod, SCORE] += call_hook(setup, at, mod, SCORE, None, seat + 1, 0, 0) != 0
