"""How `greedy` and `careful` answer: by the best lead in points, then the hand that fits best, and then the larger.

Each answer is tried with each answer to its *sequel*, the same seat's next question in that call.
"""

from spiaggia.engine.card_sets import count_cards, each_card, random_card
from spiaggia.engine.jit.bits import bit, count, each_member
from spiaggia.engine.jit.compiling import Array, Record, large_routine, phase
from spiaggia.engine.mods.lead import lead_since
from spiaggia.engine.mods.retracing import drew_luck, retrace
from spiaggia.engine.mods.worlds import find_world
from spiaggia.engine.scalar.position import hand_set
from spiaggia.engine.scalar.questions import MAY, WORLDS
from spiaggia.engine.streams import exactly_below

# In an answer's worth, one point outweighs any number of moves that fit, and one such move any size of hand.
_POINT, _MOVE = 1 << 28, 1 << 7


@phase
def _fitting_moves(setup: Record, at: Record, seat: int) -> int:
    """The moves that the seat's hand has by the printed rules. A power counts as a card that fits anywhere."""
    if seat == at.seat and at.halted:
        return 0
    moves = at.power * (seat == at.seat)
    if not setup.peeks:  # then no answer changes the hand or the table
        return 1 + moves
    hand, moves = hand_set(at, seat), moves * count(at.free)
    for corner in each_member(at.free):
        moves += count_cards(hand & setup.takers[at.table[corner >> 2], corner & 3])
    return moves


@large_routine
def _try_answers(setup: Record, desk: Record, worlds: int, stream: Array) -> tuple[int, bool]:
    """Returns the best answer over these worlds, and whether another is as good. Ties go at random."""
    question, desk.reached = desk.script[desk.number], 1
    best, most, equals, is_tied = -1, -(1 << 62), 0, False
    desk.is_chancy = 0
    for first in each_card(question.options):
        second, sequels = 0, 1
        while second < sequels:
            worth = 0
            for world in range(worlds):
                after = retrace(setup, desk, desk.worlds[world], first, second)
                worth += lead_since(setup, desk.paused, after, question.seat) * _POINT
                worth += _fitting_moves(setup, after, question.seat) * _MOVE + after.sizes[question.seat]
                desk.is_chancy |= drew_luck(desk.worlds[world], after) or after.looked_at & ~bit(question.seat) != 0
                desk.is_chancy |= after.stream[3] != desk.worlds[world].stream[3]  # a later answer was guessed
                sequels = max(sequels, desk.sequels)
            if worth > most:
                most, equals, is_tied = worth, 0, False
            if worth == most:
                is_tied, equals = is_tied or (equals > 0 and first != best), equals + 1
                if exactly_below(stream, equals) == 0:
                    best, desk.plan = first, desk.sequel
                    desk.planned = desk.number + 1 if desk.is_last and not setup.peeks else -1
            second += 1
    return best, is_tied


@large_routine
def best_answer(setup: Record, desk: Record, stream: Array) -> int:
    """One world is enough unless chance plays a part.

    Then the answers are tried in WORLDS worlds if points are at stake. If not, only a tie of yes and no is tried again.
    """
    question = desk.script[desk.number]
    if not find_world(setup, desk, desk.worlds[0], stream, False):
        desk.blind += 1
        return random_card(stream, question.options)
    best, is_tied = _try_answers(setup, desk, 1, stream)
    worlds = 1
    if desk.is_chancy and setup.mods_score:
        while worlds < WORLDS and find_world(setup, desk, desk.worlds[worlds], stream, False):
            worlds += 1
        return _try_answers(setup, desk, worlds, stream)[0]
    while is_tied and desk.is_chancy and question.topic == MAY and worlds < WORLDS:
        if find_world(setup, desk, desk.worlds[0], stream, False):
            best, is_tied = _try_answers(setup, desk, 1, stream)
        worlds += 1
    return best
