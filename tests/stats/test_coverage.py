"""Where intervals are hardest to get right, they still hold the truth nine times in ten. Run with `pytest -m slow`."""

from dataclasses import replace

import numpy as np
import pytest

import spiaggia
from helpers import variant
from spiaggia.bots.weight_files import trained_weights
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.support import Engine
from spiaggia.measure.batch import Batch
from spiaggia.measure.counting import count_batch
from spiaggia.measure.extras import Extras
from spiaggia.measure.measurements import Measurements, estimate_of
from spiaggia.stats.estimates import Confidence
from spiaggia.stats.seats import Spread
from spiaggia.stats.tally import GROUPS, WIN, Tally, fold
from spiaggia.stats.win_sources import win_sources
from spiaggia.store.game_set import GameSet
from spiaggia.studies.common.probes import Places, seated_probe
from spiaggia.studies.common.sides import Sides
from spiaggia.studies.kinds.audit.habits import ignoring
from spiaggia.studies.kinds.audit.rule_use import rules_in_use
from spiaggia.studies.kinds.cards import _Estimator
from spiaggia.studies.training.coach import with_weights

pytestmark = pytest.mark.slow
SEEDS = range(1, 151)


def tally_of(played, seed, games, extras=None):
    dealer, tally = Dealer(played, seed, Engine.LANES), Tally()
    for first in range(0, games, 8192):
        tally.add(count_batch(Batch(dealer.play(first, min(8192, games - first), bool(extras)), played), extras))
    return tally


def measured(played, seed, games):
    return Measurements(tally_of(played, seed, games), played, 5)


def assert_covers(estimates, truth, name):
    covered = np.mean([one.low <= truth <= one.high for one in estimates])
    assert covered >= 0.9, f"{name} covers {covered:.0%}"


@pytest.mark.parametrize("games", [1000, 5000])
def test_rare_differences(games):
    baseline, rescued = variant("players=6", "greedy"), variant("players=6,stalemate=redeal_table", "greedy")

    def differences(seed, games):
        ours, theirs = (measured(played, seed, games).cohort for played in (rescued, baseline))
        return ours.compared(theirs, Confidence())[0].differences

    truth, samples = differences(0, 600_000), [differences(seed, games) for seed in SEEDS]
    for name in ("stalemate_rate", "rescues", "moves", "turns", "margin", "score_6", "win_share_1", "seat_spread"):
        assert_covers([sample[name] for sample in samples], truth[name].value, name)


@pytest.mark.parametrize("games", [300, 3000])
@pytest.mark.parametrize("rescue", ["swap_hands", "redeal_table"])
def test_heavy_tails(games, rescue):
    played = variant(f"players=5,stalemate={rescue}", "careful")
    truth = measured(played, 0, 400_000).estimates(Confidence())
    samples = [measured(played, seed, games).estimates(Confidence()) for seed in SEEDS]
    for name in ("turns", "turns_each", "rescues", "pass_rate", "moves"):
        assert_covers([sample[name] for sample in samples], truth[name].value, name)


@pytest.mark.parametrize("settings", ["players=4", "starter=rotate,rounds=4"])
def test_the_noise_of_a_seat_spread_is_its_scatter(settings):
    spreads = [Spread(measured(variant(settings, "greedy"), seed, 1000).shares) for seed in SEEDS]
    scatter = np.std([spread.estimate(Confidence()).value for spread in spreads])
    assert np.mean([spread.noise() for spread in spreads]) == pytest.approx(scatter, rel=0.25)


def test_the_card_that_is_picked_for_being_worst():
    played = variant(bots="greedy")

    def effects(seed, games, confidence):
        tally = tally_of(played, seed, games, Extras.CARDS)
        return [card.opening_effect for card in _Estimator(tally, played, confidence).cards()]

    truth, covered = effects(0, 300_000, Confidence()), []
    for seed in SEEDS[:80]:
        found = effects(seed, 1000, Confidence(56))
        worst = min(range(56), key=lambda card: found[card].value)
        covered.append(found[worst].low <= truth[worst].value <= found[worst].high)
    assert np.mean(covered) >= 0.9


def test_a_ladders_seat_share_covers_a_true_zero():
    def wins(bots, seed):
        played = variant("players=2,starter=rotate,rounds=2", bots)
        return Batch(Dealer(played, seed, Engine.LANES).play(0, 1000), played).wins / WIN

    def sources(seed):
        alone, mixed = wins("random", seed), np.array([wins("greedy,random", seed)[0], wins("random,greedy", seed)[1]])
        both = np.array([alone, mixed])
        sums = (
            fold(np.rint(values * 4).astype(int), 0) / 4 for values in (both, both**2, np.ones(1000), alone * mixed)
        )
        return win_sources(*sums)

    assert_covers([sources(seed)["seat"] for seed in SEEDS[:60]], 0, "seat")


def test_a_ladders_deal_share_keeps_narrowing(scratch):
    def width(games):
        deal = spiaggia.ladder(bots="random,greedy", games=games).summary()["ladders"][0]["steps"][0]["sources"]["deal"]
        return deal["high"] - deal["low"]

    assert width(64 * GROUPS) < width(GROUPS) / 5


def places(challengers, table, seed, games):
    own, sides = GameSet(table, seed), Sides.of(table.rules)
    probes = seated_probe(own, "", challengers, table)
    return Places.of([tally_of(one.variant, one.seed, games // sides.count) for one in probes], sides)


@pytest.mark.parametrize("games", [120, 2000])
@pytest.mark.parametrize(
    "settings", ["rounds=1,hand_size=5,turn_limit=5", "rounds=1,table_size=6,wave_limit=1,players=6"]
)
def test_an_audits_edges_gaps_and_habits(settings, games):
    """A best response and a gain from adapting are edges too: of one trained bot, on deals that it has not seen."""
    table = variant(settings, "casual")
    adapted, weights = with_weights(table), trained_weights()
    probes = {
        "skill_edge": (variant(settings, "sharp"), table),
        "neighbour_gap": (variant(settings, "child"), table),
        "best_response": (with_weights(table, replace(weights, joker_corner_used=0)), adapted),
        "a habit that seldom changes a game": (with_weights(table, ignoring("series", weights)), adapted),
    }
    for name, probe in probes.items():

        def estimate(seed, games, name=name, probe=probe):
            found = places(*probe, seed, games)
            return estimate_of(found.neighbour_gap if name == "neighbour_gap" else found.edge, Confidence())

        assert_covers([estimate(seed, games) for seed in SEEDS], estimate(0, 400_000).value, name)


@pytest.mark.parametrize("games", [50, 1000])
def test_the_use_of_each_rule(games):
    played = variant("rounds=2,hand_size=5,turn_limit=5,players=5", "casual")

    def shares(seed, games):
        return {
            use.rule: use.share
            for use in rules_in_use(tally_of(played, seed, games, Extras.RULES), played, Confidence())
        }

    truths, samples = [shares(seed, 2048) for seed in range(1000, 1060)], [shares(seed, games) for seed in SEEDS]
    for rule in truths[0]:
        assert_covers([sample[rule] for sample in samples], np.mean([one[rule].value for one in truths]), rule)
