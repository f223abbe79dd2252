"""The moves of `greedy+aware` and `careful+aware`.

Where no card is costly and no mod scores, `lanes/ranking.py` makes the same moves as `careful+aware` does here.
"""

from spiaggia.bots.ranking import FILL, JOKER_ON_JOKER, KINDS, MATCH
from spiaggia.engine.aware.appraising import LAST_RESORT, appraise_table, best_scoring, moves_on, moves_score
from spiaggia.engine.aware.trying import begin_trials
from spiaggia.engine.jit.bits import count, each_member, either, full_bytes, lowest
from spiaggia.engine.jit.compiling import Record, entry, phase
from spiaggia.engine.scalar.bots import (
    choose_card,
    choose_greedy,
    coming_corners,
    first_move,
    moves_of_kind,
    situation_of,
    sort_moves,
)
from spiaggia.engine.scalar.position import STOP, corner_of, free_corners, move_on, whole_hand
from spiaggia.engine.setup import AWARE_GREEDY, OPTIONAL

_NO_MOVE = -(1 << 62)
_FEAR = 3  # how many times more a loss weighs than a gain, since forced play may leave no way round it


@phase
def _is_last_resort(value: int) -> bool:
    return _NO_MOVE < value < LAST_RESORT // 2


@phase
def _choose_greedily(setup: Record, at: Record, bot: int) -> int:
    """`greedy` chooses among the cards that score most at once. It lays on a costly one only for want of another."""
    best, corners = _NO_MOVE, 0
    for slot in range(setup.table_size):
        moves, free, is_costly = moves_on(at, slot), count(free_corners(at, slot)), at.gains[slot] < 0
        if not moves:
            continue
        value = at.worths[slot] if free == 1 else (free - 5) * is_costly
        if moves_score(setup):
            value += best_scoring(setup, at, bot, moves, move_on(slot >> 1, lowest(moves)))[1]
        elif free == 1 and is_costly:
            value += LAST_RESORT
        if value > best:
            best, corners = value, 0
        corners |= (15 << 4 * slot) * (value == best)
    if setup.play == OPTIONAL and _is_last_resort(best):
        return STOP
    seen, at.seen = at.seen, at.seen & corners
    move = choose_greedy(setup, at)
    at.seen = seen
    if moves_score(setup):
        return best_scoring(setup, at, bot, moves_on(at, corner_of(move) >> 2), move)[0]
    return move


@phase
def _threats(setup: Record, at: Record) -> tuple[int, int]:
    """A full byte for each card in hand that matches a corner of a costly card, and the worth of being rid of one."""
    cards = relief = 0
    for slot in range(setup.table_size if setup.sketch or setup.own_points else 0):
        if at.gains[slot] < 0 and moves_on(at, slot):
            cards |= full_bytes(at.matches[slot >> 1] & moves_on(at, slot))
            relief = max(relief, -_FEAR * at.worths[slot])
    return cards, relief


@phase
def _all_of_kind(at: Record, kind: int, corners: int) -> int:
    moves = 0
    for corner in each_member(corners):
        moves |= moves_of_kind(at, kind, corner)
    return moves


@phase
def _choose_carefully(setup: Record, at: Record, bot: int) -> int:
    """As `choose_ranked`, but a card's worth always counts.

    The mover makes no plan to capture a costly card, and lays elsewhere the cards that would have to go on it.
    """
    values, spare = setup.values[bot], (count(at.jokers & whole_hand(at)) >> 3) + at.power
    prize = setup.prize_worth[bot] * ((at.laid < setup.prize_at) & (setup.prize_at <= at.laid + at.sizes[at.seat]))
    by_tipo, by_joker, twins, by_power = sort_moves(setup, at)
    wild, unmatched = at.wild, at.free & ~(at.wild | by_tipo)
    missing, on_joker = unmatched & ~coming_corners(setup, at), by_joker & wild & ~twins
    threats, relief = _threats(setup, at)
    best, best_kind, best_corner, best_move = _NO_MOVE, 0, 0, -1
    untried = (by_tipo | by_joker | by_power) & at.seen
    while untried:
        slot = lowest(untried) >> 2
        here = 15 << 4 * slot & at.seen
        untried &= ~here
        free, lacking, usable = count(free_corners(at, slot)), count(missing >> 4 * slot & 15), min(spare, 3)
        in_reach, is_costly = (free == 1) | (lacking <= spare), at.gains[slot] < 0
        worth = at.worths[slot] * in_reach
        if is_costly and free > 1:
            worth, lacking, usable = _FEAR * (worth + at.worths[slot]), 3, 0
        elif is_costly and not moves_score(setup):
            worth += LAST_RESORT
        to_cover = either(missing & here != 0, missing, unmatched)
        open_to = (by_tipo & ~wild, by_tipo & wild, twins, to_cover & by_joker, on_joker, to_cover & by_power)
        for kind in range(KINDS if spare else FILL + 1):
            corners, move = open_to[kind] & here, -1
            if not corners:
                continue
            value = values[kind, situation_of(free, lacking, max(usable - (kind == JOKER_ON_JOKER), 0))] + worth
            value += prize * (kind != FILL and kind != JOKER_ON_JOKER)
            if threats or moves_score(setup):
                moves, move = _all_of_kind(at, kind, corners), choose_card(setup, at, kind, lowest(corners))
                if moves & threats and not (is_costly and kind == MATCH):
                    value, move = value + relief, move_on(slot >> 1, lowest(moves & threats))
                if moves_score(setup):
                    move, own = best_scoring(setup, at, bot, moves, move)
                    value += own
            if value > best:
                best, best_kind, best_corner, best_move = value, kind, lowest(corners), move
    if setup.play == OPTIONAL and (max(best, 0) < setup.stop_below[bot] or _is_last_resort(best)):
        return STOP
    if best == _NO_MOVE:
        return first_move(at)
    return best_move if best_move >= 0 else choose_card(setup, at, best_kind, best_corner)


@entry
def aware_move(setup: Record, at: Record, bot: int) -> int:
    if setup.sketch:
        begin_trials(setup)
    appraise_table(setup, at, bot)
    if setup.method[bot] == AWARE_GREEDY:
        return _choose_greedily(setup, at, bot)
    return _choose_carefully(setup, at, bot)
