"""What a move or a capture would add to the mover's lead, found by running the mods' hooks on a copy.

The first trial is on a copy of the real position. If a hook then reads anything that the mover does not know, that
trial is thrown away, and worlds are used. Whether it comes to read such a thing depends only on what the mover knows.
"""

from numba import int64

from spiaggia.engine.aware.sketch import WORLDS, sketch_of
from spiaggia.engine.jit.bits import bit, count, has
from spiaggia.engine.jit.compiling import Record, large_routine, phase
from spiaggia.engine.mods.lead import lead_since
from spiaggia.engine.scalar.deck import check_deck
from spiaggia.engine.scalar.hooks import AFTER_CAPTURE, AFTER_MOVE, SCORE, run_hook
from spiaggia.engine.scalar.knowledge import deal_secrets, deal_unknown, forgotten_by, known_to
from spiaggia.engine.scalar.phases import attach, capture, recycle_attached
from spiaggia.engine.scalar.position import copy_position, corner_of, free_corners, start_rules_streams
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.engine.setup import sides_in
from spiaggia.engine.streams import mix, start_stream


@phase
def gain_a_point(setup: Record) -> int:
    """Gains are whole numbers of parts of a point."""
    return WORLDS * (sides_in(setup) - 1)


@phase
def _read_hidden(source: Record, copy: Record) -> bool:
    return copy.top != source.top or copy.rolls != 0 or copy.looked_at & ~bit(source.seat) != 0


@phase
def _fresh_copy(setup: Record, sketch: Record, source: Record) -> Record:
    copy = sketch.copy
    copy_position(setup, copy, source)
    copy.rolls = copy.looked_at = 0
    return copy


@large_routine
def _lead_now(setup: Record, sketch: Record, source: Record) -> int:
    copy = _fresh_copy(setup, sketch, source)
    lead = lead_since(setup, source, copy, source.seat)
    sketch.is_hidden = _read_hidden(source, copy)
    return lead


@phase
def _act(setup: Record, sketch: Record, hook: int, card: int, slot: int, corner: int) -> None:
    copy = sketch.copy
    for mod in range(setup.mod_count):
        if setup.hook_code[mod, hook]:
            copy.actions = copy.questions = 0
            run_hook(setup, copy, mod, hook, None, card, slot, corner)


@large_routine
def _lead_after(setup: Record, sketch: Record, source: Record, move: int, captures: bool) -> int:
    """Make the move on a copy. With `captures`, the card's other free corners count as covered too."""
    copy, corner, seat = _fresh_copy(setup, sketch, source), corner_of(move), source.seat
    slot, card = corner >> 2, int64(source.table[corner >> 2])
    attach(setup, copy, None, move)
    _act(setup, sketch, AFTER_MOVE, int64(copy.attached[corner]), slot + 1, (corner & 3) + 1)
    if captures and copy.table[slot] == card:  # unless a mod has washed it away
        uncovered = free_corners(copy, slot)
        copy.laid += count(uncovered)
        copy.free &= ~(15 << 4 * slot)
        capture(copy, slot)
        recycle_attached(setup, copy, slot, setup.open_corners[card] & ~uncovered)
        check_deck(copy, None)
        _act(setup, sketch, AFTER_CAPTURE, card, slot + 1, 0)
    sketch.is_chancy = _read_hidden(source, copy) or copy.stream[3] != source.stream[3]  # or an answer was guessed
    # The hand will be drawn up again before anything scores it, so a card less in it is no gain.
    copy.hands[seat], copy.sizes[seat] = source.hands[seat], source.sizes[seat]
    lead = lead_since(setup, source, copy, seat)
    sketch.is_hidden = sketch.is_chancy or _read_hidden(source, copy)
    return lead


@phase
def _best_lead_after(setup: Record, sketch: Record, source: Record, move: int, captures: bool) -> int:
    """The mover's first question gets its best answer, and any other a random one. See `retraced_answer`."""
    if not setup.desk:
        return _lead_after(setup, sketch, source, move, captures)
    desk, best, is_chancy, is_hidden = desk_of(setup), -(1 << 62), 0, 0
    desk.retracing = desk.astray = 1
    desk.number, desk.script[0].seat, desk.second, options = 0, source.seat, 0, 1
    while desk.second < options:
        desk.sequels = 0
        best = max(best, _lead_after(setup, sketch, source, move, captures))
        is_chancy, is_hidden = is_chancy | sketch.is_chancy, is_hidden | sketch.is_hidden
        desk.second, options = desk.second + 1, desk.sequels
    desk.retracing, sketch.is_chancy, sketch.is_hidden = 0, is_chancy, is_hidden
    return best


@large_routine
def _deal_world(setup: Record, sketch: Record, at: Record) -> None:
    world, key = sketch.worlds[sketch.dealt], mix(sketch.key, sketch.dealt)
    copy_position(setup, world, at)
    start_rules_streams(setup, world, key)
    start_stream(world.stream, mix(key, -1))
    start_stream(sketch.stream, mix(key, -2))
    if setup.reads_hands:
        known = known_to(at, at.seat) & ~forgotten_by(setup, at, at.seat)
        deal_unknown(setup, at, world, sketch.stream, at.seat, known, False)
    else:
        deal_secrets(setup, at, world, sketch.stream, at.seat)
    sketch.leads[sketch.dealt] = _lead_now(setup, sketch, world)
    sketch.dealt += 1


@phase
def begin_trials(setup: Record) -> None:
    """Call this at each decision."""
    sketch = sketch_of(setup)
    sketch.dealt, sketch.sunk_known = -1, 0


@phase
def _prepare(setup: Record, sketch: Record, at: Record) -> None:
    """The trials take their luck from the bots' stream, without using it up."""
    luck = int64(at.stream[0]) << 32 | int64(at.stream[1]) << 16 | int64(at.stream[2])
    sketch.key, sketch.dealt = luck ^ (at.top << 24 | at.free) << 16, 0
    if has(setup.hooks, SCORE):
        sketch.lead = _lead_now(setup, sketch, at)
        sketch.is_open = not sketch.is_hidden
    else:
        sketch.lead, sketch.is_open = lead_since(setup, at, at, at.seat), 1


@large_routine
def tried_gain(setup: Record, at: Record, move: int, captures: bool) -> int:
    """In the parts of `gain_a_point`. One world is enough where only the scoring reads hidden things."""
    sketch, total, worlds = sketch_of(setup), 0, 0
    sketch.trying = 1
    if sketch.dealt < 0:
        _prepare(setup, sketch, at)
    if sketch.is_open:
        total = _best_lead_after(setup, sketch, at, move, captures) - sketch.lead
    if not sketch.is_open or sketch.is_hidden:
        total, is_chancy = 0, True
        while worlds < WORLDS and is_chancy:
            if worlds == sketch.dealt:
                _deal_world(setup, sketch, at)
            total += _best_lead_after(setup, sketch, sketch.worlds[worlds], move, captures) - sketch.leads[worlds]
            worlds, is_chancy = worlds + 1, worlds > 0 or sketch.is_chancy != 0
    sketch.trying = 0
    return total if worlds == WORLDS else total * WORLDS
