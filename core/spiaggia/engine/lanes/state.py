"""The state of WIDTH rounds, mostly as rows of one byte for each lane.

Each lane plays one game's round, and takes the next game when that ends. `hands[0]` is the mover's hand, and the
others follow in turn order. Hands and table slots hold card numbers, plus JOKER for a special; a hand ends in EMPTY.
Sets of corners are kept by pairs of slots, as `setup.py` shows. A slot with no free corner is empty.
A deck is a queue that moves at its own pace, so it is not in rows: it lies from `top` to `bottom` of the lane's `deck`.
"""

from spiaggia.bots.ranking import FORESIGHT, KINDS
from spiaggia.engine.jit.simd.rows import Field, Layout
from spiaggia.engine.lanes.cards import CARDS, SET_BYTES
from spiaggia.engine.output.round_arrays import SUMS
from spiaggia.engine.setup import PAIRS, PLACES, SEATS, SLOTS

CROWDED = 192  # a step adds at most 32 cards, so a deck that reaches this far moves back to the start
WINDOW = PLACES + SLOTS  # the most cards that a step takes: a hand, a table and the prize
CARD = 4  # where a slot has its own card, after those on its corners

_BYTE, _MASK = Field(), Field(bits=1)
_ROUND = {
    "live": _MASK,
    "seat": _BYTE,
    "starter": _BYTE,
    "power": _BYTE,
    "laid": _BYTE,  # in this turn
    "waved": _MASK,  # whether this wave has had a move
    "waves": _BYTE,
    "passes": _BYTE,
    "rescues": _BYTE,
    "ran_out": _MASK,
    "turns_left": _BYTE,  # until a rollout stops, or 0
    "top": _BYTE,
    "bottom": _BYTE,
    "recycled": _BYTE,  # from here down, everyone saw the cards go under the deck
    "settled": _BYTE,  # the bottom when this wave began
    "hands": Field((SEATS, PLACES)),
    "free": Field((PAIRS,)),
    "table": Field((SLOTS, 5)),  # a free corner's card means nothing, and nor does an empty slot's
    "stream": Field((4,), 16),  # the bots' luck
    "sums": Field((SUMS,), 16),  # the first rows of `RoundArrays.details`
    "longest_turn": _BYTE,
}
# Each of these is filled by the phase that its comment names.
_WORKED_OUT = {
    "figures": Field((SLOTS, 4)),  # read_table: what each corner shows
    "wild": Field((PAIRS,)),  # read_table: the corners that show a joker
    "centres": Field((PLACES,)),  # is_stuck: the centre of each of the mover's cards
    "matches": Field((PLACES, PAIRS)),  # find_fits: the corners that show the centre of each of the mover's cards
    "shown": Field((PAIRS,)),  # find_shown: the corners that show the centre of any of them
    "held": _BYTE,  # find_fits: the number of the mover's cards, until the draw
    "jokers": _BYTE,  # find_fits: and of the jokers among them
    "foreseen": Field((FORESIGHT,)),  # find_coming: the cards on top of the deck
    "coming": Field((PAIRS,)),  # find_coming: the corners that they will match
    "deciding": Field((2,), 1),  # overlook: for each part, as a `word_mask`
    "luck": Field((SLOTS + 1,), 16),  # overlook: for each slot, and for the slip
    "seen": Field((PAIRS,)),  # overlook: the corners that the mover has not overlooked
    "legal": Field((PAIRS, PLACES)),  # count_moves: the corners that each card may go on
    "earlier": Field((PAIRS, PLACES)),  # count_moves: how many moves come before that card's
    "open_to": Field((SLOTS, KINDS)),  # find_open_corners: the corners that each kind of move can take
    "situations": Field((SLOTS, 2)),  # find_situations: for most kinds of move, and for a joker on a joker
    "in_reach": Field((SLOTS,), 1),  # find_situations: whether the card can be captured
    "missing": Field((PAIRS,)),  # find_situations: the free corners that no card in hand or to come will match
    "worth": Field((SLOTS,)),  # weigh_piles: what each table card would do for the mover's pile
    "weighed": _MASK,  # whether that still holds: cleared by play_wave
    "sought": Field((PAIRS,)),  # choose_card: the corners that the card should match, or avoid
    "moving": _MASK,  # decide: the move, as in `Move`
    "place": _BYTE,
    "pair": _BYTE,
    "corner": _BYTE,
    "gain": _BYTE,
    "captures": Field((PLACES,), 1),  # attach: whether each move of the wave captures
    "captured": Field((PLACES,)),  # attach: the slot of that move
    "laid_by_then": Field((PLACES,)),  # note_move: the turn's cards, after each move of the step
    "offset": Field((1,)),  # draw and find_coming: where to read each deck
    "window": Field((WINDOW,)),  # draw: the cards around the top of each deck
    "prized": _MASK,  # take_prize: whether the mover took one
    "turn_kind": _BYTE,  # count_turn: whether it was a pass, or won the prize
    "locked": _MASK,  # finish_round: whether it ends in a stalemate
    "pile_bytes": Field((SET_BYTES,)),  # score_piles: the piles, a byte to a row
    "deal_stream": Field((4,), 16),  # shuffle
    "orders": Field((CARDS,)),  # shuffle: the next WIDTH shuffles
}
_OWN = {
    "order": Field((CARDS,)),  # a shuffle that waits for whichever lane is free
    "piles": Field((SEATS,), 8 * SET_BYTES),  # by seat, unlike the hands
    "counts": Field((SEATS,), 64),
    "column": Field(bits=32),  # the lane's game in `RoundArrays`
    "earlier_moves": Field(bits=32),  # for the details: the moves before this turn
    "earlier_choices": Field(bits=32),
    "turns_noted": Field(bits=32),
    "gains_noted": Field(bits=32),
    "deck": Field((CROWDED + 32 + CARDS,)),
}
_LAYOUT = Layout.of(_ROUND | _WORKED_OUT, _OWN)

new_state = _LAYOUT.new_memory
state_in = _LAYOUT.viewer()
