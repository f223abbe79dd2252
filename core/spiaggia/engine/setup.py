"""Rules, deck and bots as one record of integers. Kernels take it as data, so a new variant never recompiles.

Inside the engines seats, slots, corners and rounds count from 0. Corner `c` of slot `s` is corner `4s + c` of the
table. Two slots make a *pair*, whose eight corners are the bits of one byte:

    bit    7  6  5  4   3  2  1  0
           slot 2p+1    slot 2p
"""

from __future__ import annotations

import functools
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from spiaggia.bots.bot import Bot
from spiaggia.bots.random import RandomBot
from spiaggia.bots.ranking import KINDS, SITUATIONS, RankingBot
from spiaggia.bots.search import SearchBot
from spiaggia.engine.compiling import Array
from spiaggia.game.deck import Deck
from spiaggia.game.rules import SETTINGS, Rules

SEATS, PLACES, SLOTS, PAIRS, CARDS = 8, 8, 6, 3, 64
EMPTY = 0x40  # no card
JOKER = 0x80  # set in the code of a joker figure


def method_code(method: str) -> int:
    """What `setup.method` holds for a bot's method."""
    return zlib.crc32(method.encode()) >> 1


def choice_code(setting: str, choice: str) -> int:
    """What the setup holds for one of a setting's choices."""
    return SETTINGS[setting].choices.index(choice)


RANDOM, RANKING, SEARCHING = map(method_code, (RandomBot.method, RankingBot.method, SearchBot.method))
OPTIONAL = choice_code("play", "optional")
AFTER_CARD = choice_code("draw", "after_card")
REPLACE_AT_ONCE, REPLACE_AT_END = choice_code("replace", "at_once"), choice_code("replace", "end_of_turn")
TO_PILE = choice_code("prize_to", "pile")
FINISH_TURN = choice_code("deck_out", "finish_turn")
END_ROUND, REDEAL_TABLE, SWAP_HANDS = (
    choice_code("stalemate", name) for name in ("end_round", "redeal_table", "swap_hands")
)

_DECK: list[Any] = [
    ("cards", np.int64),
    ("specials", np.int64),  # masks of cards from here on
    ("series_count", np.int64),
    ("series", np.int64, CARDS),
    ("beach_count", np.int64),
    ("beaches", np.int64, (CARDS // 2, 2)),  # the a and the b halves of each beach that has both
    ("first_halves", np.int64),
    ("same_series", np.int64, CARDS),  # by card
    ("same_half", np.int64, CARDS),
    ("other_half", np.int64, CARDS),
    ("takers", np.int64, (CARDS, 4)),  # the cards that fit a card's corner
    ("centres", np.uint8, CARDS),  # figure codes
    ("corners", np.uint8, (4, CARDS)),
    ("joker_corners", np.uint8, CARDS),  # sets of corners from here on
    ("matches", np.uint8, (CARDS, CARDS)),  # [table card, hand card]: the corners that show its centre
    ("fits", np.uint8, (CARDS, CARDS)),
]
_BOTS: list[Any] = [
    ("seat_bot", np.uint8, CARDS),  # each seat's index into the arrays below; padded for vector lookups
    ("bot_count", np.int64),
    ("method", np.int64, SEATS),
    ("simulations", np.int64, SEATS),
    ("values", np.uint8, (SEATS, KINDS, SITUATIONS)),  # see bots/ranking.py
    ("plans", np.int64, SEATS),
    ("special_worth", np.int64, SEATS),
    ("series_worth", np.int64, SEATS),
    ("near_series_worth", np.int64, SEATS),
    ("beach_worth", np.int64, SEATS),
    ("prize_worth", np.int64, SEATS),
    ("stop_below", np.int64, SEATS),
    ("any_plans", np.int64),
    ("watching", np.int64),  # whether to keep track of what each seat knows
]
SETUP = np.dtype(
    [
        *((name, np.int64, SEATS if isinstance(setting.default, tuple) else ()) for name, setting in SETTINGS.items()),
        ("full_series", np.uint8, CARDS),  # cards of a series → bonuses
        *_DECK,
        *_BOTS,
    ],
    align=True,
)


def encode(rules: Rules, deck: Deck, bots: Sequence[Bot]) -> Array:
    """An array of one SETUP record. `bots` has a bot for each seat."""
    setup = _encoded_deck(deck).copy()
    record = setup[0]
    for name, setting in SETTINGS.items():
        value = getattr(rules, name)
        if isinstance(value, tuple):
            record[name][: len(value)] = value
        else:
            record[name] = setting.choices.index(value) if isinstance(value, str) else value
    record["full_series"] = np.arange(CARDS) // rules.series_size

    distinct = list(dict.fromkeys(bots))
    record["bot_count"] = len(distinct)
    record["seat_bot"][: len(bots)] = [distinct.index(bot) for bot in bots]
    record["watching"] = not all(bot.fast for bot in bots)
    for index, bot in enumerate(distinct):
        record["method"][index] = method_code(bot.method)
        if isinstance(bot, SearchBot):
            record["simulations"][index] = bot.simulations
        if isinstance(bot, RankingBot):
            for name, value in bot.ranking._asdict().items():
                record[name][index] = value
    record["any_plans"] = record["plans"].any()
    return setup


def _mask(chosen: Any) -> Array:
    """Rows of booleans, one per card, as int64 masks."""
    flags = np.asarray(chosen, bool)
    return (flags.astype(np.int64) << np.arange(flags.shape[-1])).sum(axis=-1)


@functools.lru_cache(maxsize=64)
def _encoded_deck(deck: Deck) -> Array:
    setup = np.zeros(1, SETUP)
    record, cards, n = setup[0], deck.cards, len(deck.cards)
    code = {figure: index | JOKER * (figure in deck.jokers) for index, figure in enumerate(deck.figures)}
    centres = np.array([code[card.centre] for card in cards])
    corners = np.array([[code[figure] for figure in card.corners] for card in cards])
    record["cards"] = n
    record["centres"][:n] = centres
    record["corners"][:, :n] = corners.T
    record["joker_corners"][:n] = _mask(corners >= JOKER)
    matches = corners[:, None, :] == centres[None, :, None]
    fits = matches | (corners >= JOKER)[:, None, :] | (centres >= JOKER)[None, :, None]
    record["matches"][:n, :n] = _mask(matches)
    record["fits"][:n, :n] = _mask(fits)
    record["takers"][:n] = _mask(fits.transpose(0, 2, 1))

    record["specials"] = _mask([card.special for card in cards])
    series = {name: _mask([card.series == name for card in cards]) for name in deck.series}
    record["series_count"] = len(series)
    record["series"][: len(series)] = list(series.values())
    record["same_series"][:n] = [series.get(card.series, 0) for card in cards]

    halves = {
        beach: [_mask([(card.beach, card.half) == (beach, half) for card in cards]) for half in "ab"]
        for beach in dict.fromkeys(card.beach for card in cards if card.photo)
    }
    whole = [pair for pair in halves.values() if all(pair)]
    record["beach_count"] = len(whole)
    record["beaches"][: len(whole)] = np.reshape(whole, (-1, 2))
    record["first_halves"] = _mask([card.half == "a" for card in cards])
    for number, card in enumerate(cards):
        if card.photo:
            record["same_half"][number] = halves[card.beach][card.half == "b"]
            record["other_half"][number] = halves[card.beach][card.half == "a"]
    return setup


def encode_rollouts(rules: Rules, deck: Deck, searcher: SearchBot) -> Array:
    """The setup in which a search bot imagines the rest of the play."""
    return encode(rules, deck, [searcher.imagined] * rules.players)
