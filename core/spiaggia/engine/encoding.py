"""Building a variant's setup record, and linking its mods into it."""

import functools
from dataclasses import replace

import numpy as np

from spiaggia.bots.aware import real_worths
from spiaggia.bots.bot import Bot
from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.flaws import AWARE
from spiaggia.bots.python import PythonBot
from spiaggia.bots.random import RandomBot
from spiaggia.bots.search import SearchBot
from spiaggia.bots.weights import Weights
from spiaggia.engine.aware.sketch import SKETCH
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
from spiaggia.mods.calls import READING_CARDS
from spiaggia.variants.variant import Variant


def encode(variant: Variant) -> Array:
    """An array of one SETUP record. With mods it holds addresses, and so is of no use in another process."""
    rules, deck, bots = variant.rules, variant.deck, variant.bots
    tries_captures = variant.has_aware_bots and bool(variant.mods)
    # The desk and the sketch last as long as their setup.
    desk_end = SETUP.itemsize + DESK.itemsize * variant.asks
    memory = np.zeros(desk_end + SKETCH.itemsize * tries_captures, np.uint8)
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
        values = np.array(variant.card_points)
        record["own_points"], record["point_bits"] = 1, card_sets([values >> bit & 1 for bit in range(POINT_BITS)])
    if variant.mods:
        from spiaggia.engine.mods.linking import link

        link(record, variant)
        record["desk"] = variant.asks and memory[SETUP.itemsize :].ctypes.data
        record["sketch"] = tries_captures and record["mods_score"] and memory[desk_end:].ctypes.data
        record["reads_hands"] = variant.mods_call(*READING_CARDS)
        record["peeks"], record["most_washes"] = variant.peeks, variant.most_washes
        record["answering"][: len(bots)] = list(map(_way_to_answer, bots))

    distinct = list(dict.fromkeys(bots))
    record["bot_count"] = len(distinct)
    record["seat_bot"][: len(bots)] = [distinct.index(bot) for bot in bots]
    record["watching"] = variant.peeks or not variant.fast or bool(record["sketch"] and record["reads_hands"])
    record["deducing"] = not variant.fast
    for index, bot in enumerate(distinct):
        record["method"][index] = name_code(bot.method + AWARE * bot.aware)
        record["miss"][index], record["slip"][index] = bot.flaws.miss, bot.flaws.slip
        if isinstance(bot, SearchBot):
            record["simulations"][index] = bot.simulations
        if isinstance(bot, CarefulBot):
            _encode_ranking(record, index, bot.weights, rules.series_size)
        if bot.aware:
            _encode_awareness(record, index, bot, variant)
    record["any_ranking"] = any(isinstance(bot, CarefulBot) for bot in distinct)
    record["seat_memory"][: len(bots)] = [bot.flaws.memory for bot in bots]
    record["any_foresight"] = any(isinstance(bot, CarefulBot) and bot.flaws.memory for bot in distinct)
    record["any_lapses"] = any(bot.flaws.miss or bot.flaws.slip for bot in distinct)
    return setup


def _way_to_answer(bot: Bot) -> int:
    if isinstance(bot, RandomBot):
        return AT_RANDOM
    return BY_TRYING if bot.fast or (isinstance(bot, PythonBot) and not bot.answers) else FROM_PYTHON


def _pile_worths(series_bonus: int, series_near: int, beach: int, series_size: int) -> Array:
    held = np.arange(CARDS + 1)
    completes, nears = held % series_size == 0, (held + 1) % series_size == 0
    for_series = (series_bonus * completes + series_near * nears) * (held > 0)
    return np.array([for_series, for_series + beach])


def _encode_awareness(record: Record, index: int, bot: Bot, variant: Variant) -> None:
    from spiaggia.engine.aware.choosing import aware_move
    from spiaggia.engine.jit.addresses import entry_address
    from spiaggia.engine.scalar.bots import AWARE_SIGNATURE

    rules, specials = variant.rules, [card.special for card in variant.deck.cards]
    worths = real_worths(bot.weights if isinstance(bot, CarefulBot) else None, rules, variant.card_points, specials)
    record["pile_worths"][index] = _pile_worths(worths.series, worths.series_near, worths.beach, rules.series_size)
    record["card_worths"][index, : len(specials)], record["special_worth"][index] = worths.cards, 0
    record["point_worth"][index] = round(256 * worths.point)
    record["aware_code"] = entry_address(aware_move, AWARE_SIGNATURE)


def _encode_ranking(record: Record, index: int, weights: Weights, series_size: int) -> None:
    record["pile_worths"][index] = _pile_worths(weights.series_bonus, weights.series_near, weights.beach, series_size)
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
