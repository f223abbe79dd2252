"""Building a variant's setup record, and linking its mods into it."""

import functools
from dataclasses import replace

import numpy as np

from spiaggia.bots.bot import Bot
from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.python import PythonBot
from spiaggia.bots.random import RandomBot
from spiaggia.bots.search import SearchBot
from spiaggia.bots.weights import Weights
from spiaggia.engine.card_sets import CARDS, card_sets
from spiaggia.engine.jit.bits import packed
from spiaggia.engine.jit.compiling import Array, Record
from spiaggia.engine.scalar.questions import DESK
from spiaggia.engine.setup import (
    AT_RANDOM,
    BY_TRYING,
    FROM_PYTHON,
    JOKER,
    LACKING,
    PLACES,
    POINT_BITS,
    SETUP,
    name_code,
)
from spiaggia.game.deck import NO_CORNER, Deck
from spiaggia.game.rules import SETTINGS
from spiaggia.variants.variant import Variant


def encode(variant: Variant) -> Array:
    """An array of one SETUP record. With mods it holds addresses, and so is of no use in another process."""
    rules, deck, bots = variant.rules, variant.deck, variant.bots
    memory = np.zeros(SETUP.itemsize + DESK.itemsize * variant.asks, np.uint8)  # a desk lasts as long as its setup
    memory[: SETUP.itemsize] = _encoded_deck(deck).view(np.uint8)  # NumPy would copy the record field by field
    setup = memory[: SETUP.itemsize].view(SETUP)
    record = setup[0]
    for name, setting in SETTINGS.items():
        value = getattr(rules, name)
        if isinstance(value, tuple):
            record[name][: len(value)] = value
        else:
            record[name] = setting.choices.index(value) if isinstance(value, str) else value
    record["full_series"] = np.arange(CARDS + 1) // rules.series_size
    record["largest_hand"] = PLACES if variant.mods_call("draw", "give") else rules.hand_size + 1
    record["unusual"] = bool(variant.mods) or rules.reshuffle or deck.lacks_corners
    if deck.has_own_points:
        usual = (rules.special_points if card.special else rules.tipo_points for card in deck.cards)
        values = np.array(
            [one if card.points is None else card.points for card, one in zip(deck.cards, usual, strict=True)]
        )
        record["own_points"], record["point_bits"] = 1, card_sets([values >> bit & 1 for bit in range(POINT_BITS)])
    if variant.mods:
        from spiaggia.engine.mods.linking import link

        link(record, variant)
        record["desk"] = variant.asks and memory[SETUP.itemsize :].ctypes.data
        record["peeks"], record["most_washes"] = variant.peeks, variant.most_washes
        record["answering"][: len(bots)] = list(map(_way_to_answer, bots))

    distinct = list(dict.fromkeys(bots))
    record["bot_count"] = len(distinct)
    record["seat_bot"][: len(bots)] = [distinct.index(bot) for bot in bots]
    record["watching"], record["deducing"] = variant.peeks or not variant.fast, not variant.fast
    for index, bot in enumerate(distinct):
        record["method"][index] = name_code(bot.method)
        record["miss"][index], record["slip"][index] = bot.flaws.miss, bot.flaws.slip
        if isinstance(bot, SearchBot):
            record["simulations"][index] = bot.simulations
        if isinstance(bot, CarefulBot):
            _encode_ranking(record, index, bot.weights, rules.series_size)
    record["any_ranking"] = any(isinstance(bot, CarefulBot) for bot in distinct)
    record["seat_memory"][: len(bots)] = [bot.flaws.memory for bot in bots]
    record["any_foresight"] = any(isinstance(bot, CarefulBot) and bot.flaws.memory for bot in distinct)
    record["any_lapses"] = any(bot.flaws.miss or bot.flaws.slip for bot in distinct)
    return setup


def _way_to_answer(bot: Bot) -> int:
    if isinstance(bot, RandomBot):
        return AT_RANDOM
    return BY_TRYING if bot.fast or (isinstance(bot, PythonBot) and not bot.answers) else FROM_PYTHON


def _encode_ranking(record: Record, index: int, weights: Weights, series_size: int) -> None:
    held = np.arange(CARDS + 1)
    completes, nears = held % series_size == 0, (held + 1) % series_size == 0
    for_series = (weights.series_bonus * completes + weights.series_near * nears) * (held > 0)
    record["pile_worths"][index] = [for_series, for_series + weights.beach]
    record["values"][index], record["stop_below"][index] = weights.move_values, weights.stop_below
    record["special_worth"][index], record["prize_worth"][index] = weights.special, weights.prize_in_reach


@functools.lru_cache(maxsize=64)
def _encoded_deck(deck: Deck) -> Array:
    setup = np.zeros(1, SETUP)
    record, cards, n = setup[0], deck.cards, len(deck.cards)
    code = {figure: index | JOKER * (figure in deck.jokers) for index, figure in enumerate(deck.figures)}
    code[NO_CORNER] = LACKING
    centres = np.array([code[card.centre] for card in cards])
    corners = np.array([[code[figure] for figure in card.corners] for card in cards])
    record["cards"] = n
    record["centres"][:n] = centres
    record["corners"][:, :n] = corners.T
    record["joker_corners"][:n] = packed(corners >= JOKER)
    matches = corners[:, None, :] == centres[None, :, None]
    fits = matches | (corners >= JOKER)[:, None, :] | (centres >= JOKER)[None, :, None]
    record["matches"][:n, :n] = packed(matches)
    record["open_corners"][:n] = packed(corners != LACKING)
    record["joker_figures"] = packed([figure in deck.jokers for figure in deck.figures])
    record["figure_names"][: len(deck.figures)] = list(map(name_code, deck.figures))
    record["series_names"][: len(deck.series)] = list(map(name_code, deck.series))
    record["series_of"][:n] = [-1 if card.special else deck.series.index(card.series) for card in cards]
    record["takers"][:n] = card_sets(fits.transpose(0, 2, 1))

    record["specials"] = card_sets([card.special for card in cards])
    series = record["series_of"][:n]
    record["series_count"] = len(deck.series)
    record["series"][: len(deck.series)] = card_sets(np.arange(len(deck.series))[:, None] == series)
    record["same_series"][:n] = card_sets((series[:, None] == series) & (series >= 0))

    beaches = np.array([deck.beaches.index(card.beach) if card.photo else -1 for card in cards])
    is_first = np.array([card.half == "a" for card in cards])
    same_beach = (beaches[:, None] == beaches) & (beaches >= 0)
    record["first_halves"] = card_sets(is_first)
    record["same_half"][:n] = card_sets(same_beach & (is_first[:, None] == is_first))
    record["other_half"][:n] = card_sets(same_beach & (is_first[:, None] != is_first))
    halves = (np.arange(len(deck.beaches))[:, None, None] == beaches) & np.array([is_first, ~is_first])
    whole = halves[halves.any(axis=2).all(axis=1)]
    record["beach_count"] = len(whole)
    record["beaches"][: len(whole)] = card_sets(whole)
    return setup


def encode_all_as(variant: Variant, bot: Bot) -> Array:
    return encode(replace(variant, bots=(bot,) * variant.rules.players))
