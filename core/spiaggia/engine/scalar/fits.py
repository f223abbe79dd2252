"""The mover's moves: which match, which fit, and which are legal."""

from numba import int64

from spiaggia.engine.card_sets import NO_CARDS, CardSet, card_number, first_card, holds, just, without_first_card
from spiaggia.engine.jit.bits import byte_at, count, filled_bytes, has, in_every_byte, shift_down
from spiaggia.engine.jit.compiling import Record, phase, routine
from spiaggia.engine.jit.simd.loops import upto
from spiaggia.engine.scalar.events import Kind, Log, tell_at
from spiaggia.engine.scalar.hooks import ALLOWS, FITS, call_hook
from spiaggia.engine.scalar.position import can_move, card_at, whole_hand
from spiaggia.engine.setup import PAIRS, PLACES, is_special, pairs_in


@phase
def find_matches(setup: Record, at: Record) -> None:
    """Call this whenever the table or the mover's hand has gained a card."""
    hand, jokers, wild = at.hands[at.seat], 0, 0
    places = setup.largest_hand
    for place in upto(places, PLACES):
        jokers |= is_special(setup, card_at(hand, place)) << 8 * place
    for pair in upto(pairs_in(setup), PAIRS):
        low, high, matches = card_number(at.table[2 * pair]), card_number(at.table[2 * pair + 1]), 0
        for place in upto(places, PLACES):
            card = card_at(hand, place)
            matches |= (int64(setup.matches[low, card]) | int64(setup.matches[high, card]) << 4) << 8 * place
        at.matches[pair] = matches
        wild |= (int64(setup.joker_corners[low]) | int64(setup.joker_corners[high]) << 4) << 8 * pair
    at.jokers, at.wild = filled_bytes(jokers), wild


@phase
def usual_fits(at: Record, pair: int) -> int:
    return at.matches[pair] | at.jokers | in_every_byte(byte_at(at.wild, pair))


@phase
def _open_moves(setup: Record, at: Record) -> None:
    """Find the legal moves from those that fit. With a power, every move fits."""
    held, anywhere = whole_hand(at) & at.halted - 1, -int64(at.power > 0)  # as a mask, -1 keeps all and 0 none
    for pair in upto(pairs_in(setup), PAIRS):
        at.legal[pair] = (at.fits[pair] | anywhere) & held & in_every_byte(byte_at(at.free, pair))


@phase
def find_legal(setup: Record, at: Record, log: Log) -> None:
    """Call this before each decision."""
    at.seen, at.slipped = -1, 0
    for pair in upto(pairs_in(setup), PAIRS):
        at.fits[pair] = usual_fits(at, pair)
    _open_moves(setup, at)
    if setup.hooks and setup.hooks & (1 << FITS | can_move(at) << ALLOWS) and not (at.halted or at.over):
        _ask_mods(setup, at, log)


@routine
def _ask_mods(setup: Record, at: Record, log: Log) -> None:
    """A mod's `fits` rewrites `at.fits`, and its `allows` strikes moves from `at.legal`."""
    if has(setup.hooks, FITS):
        _ask_each(setup, at, log, FITS)
    if has(setup.hooks, ALLOWS):
        _ask_each(setup, at, log, ALLOWS)


@phase
def _ask_each(setup: Record, at: Record, log: Log, hook: int) -> None:
    for mod in range(setup.mod_count):
        if setup.hook_code[mod, hook]:
            first, second, third = at.legal[0], at.legal[1], at.legal[2]
            call_hook(setup, at, mod, hook, None, at.hands[at.seat], at.sizes[at.seat], 0)
            if hook == FITS:
                _open_moves(setup, at)
            setup.hook_effects[mod, hook] += first ^ at.legal[0] | second ^ at.legal[1] | third ^ at.legal[2] != 0
            if log is not None:
                lost = count(first & ~at.legal[0]) + count(second & ~at.legal[1]) + count(third & ~at.legal[2])
                if lost:
                    tell_at(log, Kind.MOD_FORBIDS, at.seat, mod, lost)


@routine
def allowed_by_mods(setup: Record, at: Record, cards: CardSet) -> CardSet:
    """Which of these cards, that usually fit, the mods would allow. This overwrites `at.fits` and `at.legal`."""
    allowed = NO_CARDS
    while cards:
        asked = size = 0
        while cards and size < PLACES:
            asked |= first_card(cards) << 8 * size
            cards, size = without_first_card(cards), size + 1
        for pair in range(pairs_in(setup)):
            at.fits[pair] = 0
            for move in range(8 * size):
                takers = setup.takers[card_number(at.table[2 * pair + (move >> 2 & 1)]), move & 3]
                at.fits[pair] |= holds(takers, byte_at(asked, move >> 3)) << move
        for hook in (FITS, ALLOWS):
            for pair in range(pairs_in(setup)):
                free = in_every_byte(byte_at(at.free, pair))
                at.legal[pair] = at.fits[pair] & shift_down(-1, 64 - 8 * size) & free
            for mod in range(setup.mod_count):
                if setup.hook_code[mod, hook]:
                    call_hook(setup, at, mod, hook, None, asked, size, 0)
        for place in range(size):
            if byte_at(at.legal[0] | at.legal[1] | at.legal[2], place):
                allowed |= just(byte_at(asked, place))
    return allowed
