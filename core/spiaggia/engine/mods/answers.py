"""Answering a mod's question. A mod calls `answer` by its address, so none of this is compiled again after an edit."""

from numba import types

from spiaggia.engine.card_sets import NO_CARDS, CardSet, count_cards, each_card, just, random_card
from spiaggia.engine.jit.bits import each_member, has
from spiaggia.engine.jit.compiling import Array, Record, entry, phase, routine
from spiaggia.engine.jit.wide import from_halves
from spiaggia.engine.mods.retracing import find_world, retrace, retraced_answer
from spiaggia.engine.scalar.events import Kind, count_events, forget_events, tell, tell_question
from spiaggia.engine.scalar.hooks import HOOK_SIGNATURE, SCORE, run_hook
from spiaggia.engine.scalar.position import copy_position, free_corners, hand_set
from spiaggia.engine.scalar.questions import CARD, WORLDS, desk_of, write_question
from spiaggia.engine.scalar.scoring import pile_points
from spiaggia.engine.setup import AT_RANDOM, EMPTY, FROM_PYTHON, sides_in
from spiaggia.engine.streams import exactly_below, next_word

ANSWER_SIGNATURE = types.int64(*HOOK_SIGNATURE.args[:3], *[types.int64] * 6)
_POINT = 1 << 20  # a point of lead outweighs any number of moves that fit


@phase
def _fitting_moves(setup: Record, at: Record, seat: int) -> int:
    """The moves that the seat's hand has by the printed rules. A power counts as a card that fits anywhere."""
    if seat == at.seat and at.halted:
        return 0
    hand, moves = hand_set(at, seat), 0
    for corner in each_member(at.free):
        moves += count_cards(hand & setup.takers[at.table[corner >> 2], corner & 3]) + at.power * (seat == at.seat)
    return moves


@phase
def _lead(setup: Record, desk: Record, at: Record, seat: int) -> int:
    """The points of the seat's side, less the other sides' average, times their number; as if the round ended now."""
    for mod in range(setup.mod_count if has(setup.hooks, SCORE) else 0):
        for other in range(setup.players if setup.hook_code[mod, SCORE] else 0):
            run_hook(setup, at, mod, SCORE, None, other + 1, 0, 0)
    sides, side, lead = sides_in(setup), 0, 0
    ours = seat % sides
    for other in range(setup.players):
        pile = at.piles[other]
        points = desk.points[other] if pile == desk.paused.piles[other] else pile_points(setup, pile)
        lead += (points + at.mod_points[other]) * (sides - 1 if side == ours else -1)
        side = side + 1 if side + 1 < sides else 0
    return lead


@routine
def best_answer(setup: Record, desk: Record, stream: Array) -> int:
    """Try each answer, with each answer to its sequel, in the same worlds. Equals are chosen between at random."""
    question, worlds = desk.script[desk.number], 0
    while worlds < (WORLDS if setup.peeks else 1) and find_world(
        setup, desk, desk.worlds[worlds], stream, setup.peeks != 0
    ):
        worlds += 1
    if not worlds:
        setup.blind_answers += 1
        return random_card(stream, question.options)
    desk.reached = 1
    for seat in range(setup.players):
        desk.points[seat] = pile_points(setup, desk.paused.piles[seat])
    best, most, equals = 0, -(1 << 62), 0
    for first in each_card(question.options):
        second, sequels = 0, 1
        while second < sequels:
            worth = 0
            for world in range(worlds):
                after = retrace(setup, desk, desk.worlds[world], first, second)
                worth += _lead(setup, desk, after, question.seat) * _POINT + _fitting_moves(setup, after, question.seat)
                sequels = max(sequels, desk.sequels)
            if worth > most:
                most, equals = worth, 0
            equals += worth == most
            if worth == most and exactly_below(stream, equals) == 0:
                best, desk.plan = first, desk.sequel
                desk.planned = desk.number + 1 if desk.is_last and not setup.peeks else -1
            second += 1
    return best


@phase
def slips(setup: Record, seat: int, stream: Array) -> bool:
    chance = setup.slip[setup.seat_bot[seat]]
    return chance > 0 and next_word(stream) >> 8 < chance


@phase
def _face_up(setup: Record, at: Record) -> CardSet:
    cards = NO_CARDS
    for seat in range(setup.players):
        cards |= at.piles[seat]
    for slot in range(setup.table_size):
        if not at.table[slot] & EMPTY:
            cards |= just(at.table[slot])
            for corner in each_member(setup.open_corners[at.table[slot]] & ~free_corners(at, slot)):
                cards |= just(at.attached[4 * slot + corner])
    return cards


@phase
def _new_answer(setup: Record, desk: Record, at: Record, log: Record, seat: int, options: CardSet) -> int:
    if setup.answering[seat] == AT_RANDOM:
        return random_card(at.stream, options)
    if slips(setup, seat, at.stream):
        tell(log, Kind.SLIP, seat, 0)
        return random_card(at.stream, options)
    if desk.planned == desk.number:
        return desk.plan
    copy_position(setup, desk.paused, at)
    if setup.answering[seat] == FROM_PYTHON:
        desk.waiting, desk.told = 1, count_events(log)
        return random_card(at.stream, options)
    return best_answer(setup, desk, at.stream)


@entry
def answer(
    setup: Record, at: Record, log: Record, seat: int, topic: int, line: int, wording: int, low: int, high: int
) -> int:
    """`low` and `high` are the halves of the set of options, which has two or more."""
    desk, number, options = desk_of(setup), at.questions, from_halves(low, high)
    at.questions += 1
    if desk.retracing:
        return retraced_answer(setup, desk, at, number, seat, topic, line, options)
    if desk.waiting:
        return random_card(at.stream, options)
    question = desk.script[number]
    if number >= desk.given:
        write_question(question, seat, desk.mod, topic, line, wording, options)
        question.is_aloud = topic != CARD or not options & ~_face_up(setup, at)
        desk.number = number
        question.answer = _new_answer(setup, desk, at, log, seat, options)
    elif number + 1 == desk.given:
        forget_events(log)  # they were told before the question was put to Python
    tell_question(log, question)
    return question.answer
