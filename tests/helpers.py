"""Variants, tables and rows for the tests of the engines."""

import hashlib
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.roster import make_bot, make_bots, seat_bots
from spiaggia.bots.weights import WEIGHTS, Weights
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.output.round_arrays import GAINS_NOTED, TURNS_NOTED
from spiaggia.engine.support import Engine
from spiaggia.game.deck import RULEBOOK_JOKERS, Card, Deck, default_deck
from spiaggia.game.notation import parse_assignments
from spiaggia.game.rules import SETTINGS, Rules
from spiaggia.mods.loading import load_mod
from spiaggia.variants.variant import Variant

ENGINES = (Engine.SCALAR, Engine.LANES)
DATA = Path(__file__).with_name("data")


def variant(settings="", bots="random", deck=None, mods=()):
    rules = Rules().changed(parse_assignments(settings) if settings else {})
    return Variant(
        settings, rules, deck or default_deck(), seat_bots(make_bots(bots), rules.players), tuple(map(load_mod, mods))
    )


def barren_deck(cards=24):
    """No card fits any corner."""
    return Deck("barren", [Card("luna", "a", ("b",) * 4)] * cards)


def lifeguard_deck():
    """The usual cards, with four jellyfish that cost points and four lifeguards."""
    changes = {"tipo01": {"points": -3, "tags": ("jellyfish",)}, "tipo02": {"tags": ("lifeguard",)}}
    return Deck("lifeguards", [replace(card, **changes.get(card.centre, {})) for card in default_deck().cards])


def dealt_game(played, seed=1, game=0, order=None, engine="scalar"):
    table = LiveGame(played, seed, Engine(engine))
    table.start_game(game, detailed=True)
    table.start_round(order)
    return table


def bot_move(table):
    return table.compiled_move(table.variant.bots[table.mover - 1])


def decisions(table):
    """Yield at each decision of the round; the mover's bot then moves."""
    while not table.round_over:
        yield table
        table.make(bot_move(table))


def disguise(positions, hidden, seat, players, dice):
    """Shuffle the hidden cards alike in each position, and change the other seats' secrets and the coming luck."""
    renamed = np.arange(256, dtype=np.uint8)
    renamed[hidden] = dice.sample(hidden, len(hidden))
    for at in positions:
        hands = at["hands"].view(np.uint8).reshape(8, 8)
        for other in range(players):
            hands[other, : at["sizes"][other]] = renamed[hands[other, : at["sizes"][other]]]
        at["deck"][:] = renamed[at["deck"]]
        at["mod_streams"][:, :3] += np.uint16(12345)
        at["reshuffle_stream"][:] = 7
        others = (np.arange(8) != seat - 1) & (at["secrets"] >= 0)
        at["secrets"][others] = (at["secrets"][others] + 1) % 3


def rows(arrays):
    """Every array by name, without its padding."""
    named = {**arrays.rounds._asdict(), "bonuses": arrays.bonuses, "scores": arrays.scores, "totals": arrays.totals}
    if not arrays.variant.mods:
        del named["modded"]
    if not arrays.variant.deck.is_large:
        del named["high_piles"], named["high_details"], named["high_opening"]
    found = {name: array[..., : arrays.games] for name, array in named.items()}
    for name, length in (("turn_trail", TURNS_NOTED), ("gain_trail", GAINS_NOTED)):
        entries = np.arange(found[name].shape[1])[:, None]
        found[name] = found[name] * (entries < found["details"][:, length, None])
    return found


def play(played, engine, games, seed=1, first=0, detailed=True):
    return rows(Dealer(played, seed, Engine(engine)).play(first, games, detailed))


def assert_same_rows(found, wanted):
    for name in wanted:
        np.testing.assert_array_equal(found[name], wanted[name], err_msg=name)


def signature(variants, engine, games=200):
    digest = hashlib.sha256()
    for played in variants:
        for _, array in sorted(play(played, engine, games).items()):
            digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()[:16]


def run_script(name, *arguments, **environment):
    """The output of a script in this folder, run with its own Numba settings."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_CPU_")}
    command = [sys.executable, str(Path(__file__).with_name(name)), *map(str, arguments)]
    done = subprocess.run(command, env=inherited | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def _up_to_limits(dice, low, high):
    return dice.choice((low, high, dice.randint(low, high), dice.randint(low, high)))


def generated_deck(dice, fewest, on_lanes=False, most=64):
    size = _up_to_limits(dice, fewest, most)
    figures = _up_to_limits(dice, 2, 32)
    jokers = [*RULEBOOK_JOKERS, "faro", "molo"][-dice.randint(1, min(6, figures - 1)) :]
    tipi = [f"tipo{number}" for number in range(figures - len(jokers))]
    specials, joker_corners = dice.choice((0, 0.1, 0.15, 0.5, 1)), dice.choice((0, 0.1, 0.25, 0.6))
    series, beaches, photos = dice.choice((1, 4, 9, 1000)), dice.choice((1, 3, 32)), dice.choice((0, 0.7, 1))
    own_points, lacking = dice.choice((0, 0, 0.5)), 0 if on_lanes else dice.choice((0, 0, 0, 0, 0, 0.3))

    def card():
        corners = tuple(dice.choice(jokers if dice.random() < joker_corners else tipi) for _ in range(4))
        kept = dice.randrange(4)
        corners = tuple("" if n != kept and dice.random() < lacking else one for n, one in enumerate(corners))
        points = _up_to_limits(dice, -20 if most > 64 or size % 2 else 0, 20) if dice.random() < own_points else None
        photo = f"beach{dice.randrange(beaches)}{dice.choice('ab')}" if dice.random() < photos else ""
        if dice.random() < specials:
            return Card("", dice.choice(jokers), corners, photo, points)
        return Card(f"series{dice.randrange(series)}", dice.choice(tipi), corners, photo, points)

    return Deck("generated", [card() for _ in range(size)])


def generated_rules(dice, on_lanes=False):
    values = {}
    for name, setting in SETTINGS.items():
        if isinstance(setting.default, bool):
            values[name] = dice.random() < 0.7
        elif isinstance(setting.default, str):
            values[name] = dice.choice(setting.choices)
        elif isinstance(setting.default, int):
            values[name] = _up_to_limits(dice, setting.low, setting.high)
    values["rounds"] = dice.randint(1, 3)
    values["prize_at"] = dice.choice((1, 2, 4, values["prize_at"]))
    values["max_rescues"] = dice.choice((1, 3, 10, values["max_rescues"]))
    for name in ("order_bonus", "seat_bonus"):
        values[name] = dice.choice(((), tuple(_up_to_limits(dice, 0, 50) for _ in range(values["players"]))))
    values["turn_limit"] = dice.choice((0, 0, 0, 1, 3, 6, values["turn_limit"]))
    values["wave_limit"] = dice.choice((0, 0, 0, 1, 2, values["wave_limit"]))
    values["patience"] = dice.choice((1, 1, values["patience"]))
    values["target_score"] = dice.choice((0, 0, 10, 100, values["target_score"]))
    values["teams"] = dice.choice([0, 0, *(teams for teams in (2, 3, 4) if values["players"] % teams == 0)])
    values["reshuffle"] = not on_lanes and dice.random() < 0.2
    return Rules(**{name: value for name, value in values.items() if SETTINGS[name].lanes or not on_lanes})


def generated_careful(dice):
    weights = {name: _up_to_limits(dice, weight.low, weight.high) for name, weight in WEIGHTS.items()}
    return CarefulBot("careful:generated", Weights(**weights))


def generated_variant(number, bots=None, on_lanes=False, large=False):
    """Settings, deck and bots from the whole of their ranges, with the limits favoured."""
    dice = random.Random(number)
    rules = generated_rules(dice, on_lanes)
    fewest = 65 if large else rules.players * rules.hand_size + rules.table_size + 1
    deck = generated_deck(dice, fewest, on_lanes, 128 if large else 64)
    pool = [make_bot("random"), make_bot("greedy"), generated_careful(dice), generated_careful(dice)]
    pool = make_bots(bots) if bots else dice.sample(pool, dice.randint(1, 4))
    return Variant(f"generated {number}", rules, deck, tuple(dice.choice(pool) for _ in range(rules.players)))
