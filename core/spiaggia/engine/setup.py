"""The *setup*: rules, deck and bots as one record of integers, which `encoding.py` fills. No variant recompiles.

Inside the engines seats, slots, corners and rounds count from 0. Corner `c` of slot `s` is corner `4s + c` of the
table. Two slots make a *pair*, whose eight corners are the bits of one byte:

    bit    7  6  5  4   3  2  1  0
           slot 2p+1    slot 2p
"""

import hashlib
from typing import Any

import numpy as np
from numba import int64

from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.flaws import AWARE
from spiaggia.bots.greedy import GreedyBot
from spiaggia.bots.random import RandomBot
from spiaggia.bots.ranking import KINDS, SITUATIONS
from spiaggia.bots.search import SearchBot
from spiaggia.engine.card_sets import CARD_SET, CARDS, card_number
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.game.rules import SETTINGS
from spiaggia.limits import MAX_FIGURES
from spiaggia.mods.hooks import Hook
from spiaggia.mods.mod import MAX_MODS, MAX_PARAMETERS, MAX_TAGS

SEATS, PLACES, SLOTS, PAIRS = 8, 8, 6, 3
HAND = PLACES - 1  # the largest `hand_size`; the last place is for the prize
EMPTY = 0x80  # in a table slot's byte: there is no card
JOKER = 0x80  # set in the code of a joker figure
LACKING = 0x7D  # the figure code of a corner that a card lacks
AT_RANDOM, BY_TRYING, FROM_PYTHON = range(3)  # ways to answer; Python answers for `search` too
POINT_BITS = 6  # in a card's value, whose top bit counts as negative


def name_code(name: str) -> int:
    """The integer that stands for a name in the setup."""
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:7]) + 1


def choice_code(setting: str, choice: str) -> int:
    return SETTINGS[setting].choices.index(choice)


RANDOM, GREEDY, RANKING, SEARCHING = (name_code(bot.method) for bot in (RandomBot, GreedyBot, CarefulBot, SearchBot))
AWARE_GREEDY = name_code(GreedyBot.method + AWARE)
OPTIONAL = choice_code("play", "optional")
AFTER_CARD = choice_code("draw", "after_card")
REPLACE_AT_ONCE, REPLACE_AT_END = choice_code("replace", "at_once"), choice_code("replace", "end_of_turn")
TO_PILE = choice_code("prize_to", "pile")
OUT_AT_ONCE, EQUAL_TURNS = choice_code("deck_out", "at_once"), choice_code("deck_out", "equal_turns")
SWAP_HAND = choice_code("stuck", "swap_hand")
END_ROUND, REDEAL_TABLE, SWAP_HANDS = (
    choice_code("stalemate", name) for name in ("end_round", "redeal_table", "swap_hands")
)

_DECK: list[Any] = [
    ("cards", np.int64),
    ("specials", CARD_SET),
    ("series_count", np.int64),
    ("series", CARD_SET, CARDS),
    ("beach_count", np.int64),
    ("beaches", CARD_SET, (CARDS // 2, 2)),  # the a and the b halves of each beach that has both
    ("first_halves", CARD_SET),
    ("same_series", CARD_SET, CARDS),  # by card
    ("same_half", CARD_SET, CARDS),
    ("other_half", CARD_SET, CARDS),
    ("takers", CARD_SET, (CARDS, 4)),  # the cards that fit a card's corner
    ("series_names", np.int64, CARDS),  # name codes
    ("figure_names", np.int64, MAX_FIGURES),
    ("joker_figures", np.int64),
    ("series_of", np.int8, CARDS),  # -1 for a special
    ("centres", np.uint8, CARDS),  # figure codes
    ("corners", np.uint8, (4, CARDS)),
    ("joker_corners", np.uint8, CARDS),  # sets of corners from here on
    ("open_corners", np.uint8, CARDS),  # the corners that the card has
    ("matches", np.uint8, (CARDS, CARDS)),  # [table card, hand card]: the corners that show its centre
]
_BOTS: list[Any] = [
    ("seat_bot", np.uint8, 2 * SEATS),  # each seat's index into the arrays below; padded for vector lookups
    ("bot_count", np.int64),
    ("method", np.int64, SEATS),
    ("simulations", np.int64, SEATS),
    ("values", np.uint8, (SEATS, KINDS, SITUATIONS)),  # see bots/ranking.py
    ("special_worth", np.int64, SEATS),
    ("pile_worths", np.uint8, (SEATS, 2, CARDS + 1)),  # of one more card, by `bonus_progress`
    ("card_worths", np.int8, (SEATS, CARDS)),  # to an aware bot, of each card's own points
    ("point_worth", np.int64, SEATS),  # to an aware bot, of one point, in 256ths; 0 for any other bot
    ("aware_code", np.int64),  # the address of `aware_move`, or 0
    ("prize_worth", np.int64, SEATS),
    ("stop_below", np.int64, SEATS),
    ("miss", np.int64, SEATS),  # see bots/flaws.py
    ("slip", np.int64, SEATS),
    ("seat_memory", np.uint8, 2 * SEATS),  # by seat, and padded
    ("any_ranking", np.int64),
    ("any_foresight", np.int64),  # whether a ranking bot remembers anything
    ("any_lapses", np.int64),  # whether any misses or slips
    ("answering", np.int64, SEATS),  # how each seat answers a mod's questions
    ("watching", np.int64),  # whether to keep track of the cards that each seat has seen
    ("deducing", np.int64),  # and of those that each hand cannot hold
]
_MODS: list[Any] = [
    ("mod_count", np.int64),
    ("hooks", np.int64),  # the set of the hooks that any mod has
    ("hook_code", np.int64, (MAX_MODS, len(Hook))),  # addresses, or 0
    ("parameters", np.int64, (MAX_MODS, MAX_PARAMETERS)),
    ("tagged", CARD_SET, (MAX_MODS, MAX_TAGS)),  # the cards with each tag that a mod asks for
    ("rivals", np.uint16, SEATS),  # sets of seats, which count from 1 as a mod's do
    ("mods_score", np.int64),  # whether a mod can change anyone's points
    ("most_washes", np.int64),
    ("desk", np.int64),  # its address if a mod asks questions, or 0
    ("answer_code", np.int64),  # the address of `answers.answer`
    ("sketch", np.int64),  # its address if aware bots must try what the mods score, or 0
    ("reads_hands", np.int64),  # whether a mod may read or move a hidden card
    ("peeks", np.int64),  # see `Variant.peeks`
    # The engine writes these.
    ("hook_calls", np.int64, (MAX_MODS, len(Hook))),
    ("hook_effects", np.int64, (MAX_MODS, len(Hook))),  # the calls that changed something
    ("running", np.int64),  # while a hook runs: 1 + 8 × its mod + the hook
    ("culprit", np.int64),  # the value that a mod's fault is about
]
SETUP = np.dtype(
    [
        *((name, np.int64, SEATS if isinstance(setting.default, tuple) else ()) for name, setting in SETTINGS.items()),
        ("full_series", np.uint8, CARDS + 1),  # cards of a series → bonuses
        ("largest_hand", np.int64),
        ("own_points", np.int64),  # whether any card has them
        ("point_bits", CARD_SET, POINT_BITS),  # for each bit of a value, the cards whose value has it
        ("unusual", np.int64),  # whether there are mods, reshuffles or lacking corners, which take slower paths
        *_DECK,
        *_BOTS,
        *_MODS,
    ],
    align=True,
)


@phase
def pairs_in(setup: Record) -> int:
    """The number of pairs of slots on the table. The last may be half a pair."""
    return setup.table_size + 1 >> 1


@phase
def sides_in(setup: Record) -> int:
    return setup.teams if setup.teams else setup.players


@phase
def is_special(setup: Record, card: int) -> int:
    """1 or 0. Only a special has a joker in its centre."""
    return int64(setup.centres[card_number(card)]) >> 7
