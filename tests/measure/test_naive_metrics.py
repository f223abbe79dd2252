"""Every metric against its twin in tests/naive_metrics.py, always with more games than the sample."""

import random
from dataclasses import replace

import pytest

import spiaggia
from helpers import DATA, barren_deck, generated_variant
from naive_metrics import SECONDS_PER_MOVE, TWINS, read_games
from pages import rows
from spiaggia.execute import shards
from spiaggia.game.deck import Deck, default_deck
from spiaggia.measure import counting
from spiaggia.measure.measurements import Measurements
from spiaggia.stats.estimates import Measure
from spiaggia.store.reader import StudyReader

SAMPLED = {name for name, _, meaning in rows("statistics.md", "Metrics") if meaning.endswith("Sampled.")}
CHAOS = str(DATA / "chaos.py")
SCORING_MODS = ["catch_up", "hand_penalty"]
ACTING_MODS = ["discard_on_pass", "few_captures", "special_steals"]
FITTING_MODS = ["own_series", "specials_first"]
OWN_POINTS = Deck("own points", [replace(card, points=n % 7 or None) for n, card in enumerate(default_deck().cards)])
CHOSEN = {
    "printed": {},
    "teams to a target": {"settings": {"players": 6, "teams": 3, "target_score": 70, "rounds": 5}},
    "own points, and prizes to piles": {"settings": {"prize_to": "pile", "target_score": 90}, "deck": OWN_POINTS},
    "reshuffles and lapses": {"settings": {"reshuffle": True, "play": "optional"}, "bots": "random+miss=0.5"},
    "nothing fits": {"settings": {"stalemate": "swap_hands", "max_rescues": 2}, "deck": barren_deck()},
    "mods that score": {"settings": {"target_score": 35, "teams": 2}, "mods": SCORING_MODS},
    "mods that act": {"settings": {"prize_to": "pile", "prize_at": 2}, "mods": ACTING_MODS},
    "mods that change what fits": {"settings": {"wave_limit": 2}, "mods": FITTING_MODS, "bots": "casual"},
    "every action of a mod": {"settings": {"players": 5, "wave_limit": 1, "joker_power": False}, "mods": [CHAOS]},
    "prizes stolen, and powers given, between turns": {
        "settings": {"prize_to": "pile", "turn_limit": 4, "play": "optional", "rounds": 1},
        "bots": "random",
        "mods": [str(DATA / "pickpocket.py")],
    },
}


def twin_figures(games, sample):
    figures = {}
    for name, twin in TWINS.items():
        covered = games[:sample] if name in SAMPLED else games
        found = twin(covered) if covered else []
        if isinstance(found, list):
            figures |= {name.replace("N", str(number)): one for number, one in enumerate(found, 1)}
        else:
            figures[name] = found
    return figures


def check(games, sample, settings=None, deck=None, **options):
    """Also that no game's own figure, and no interval, leaves the range that its metric states."""
    rules, deck = spiaggia.Rules(**settings or {}), deck or default_deck()
    study = spiaggia.run(rules=rules, deck=deck, games=games, **options)
    played, metrics = read_games(study, rules, deck, sample), study.summary()["metrics"]
    assert {name: one["value"] for name, one in metrics.items()} == pytest.approx(
        twin_figures(played, sample), abs=1e-6
    )

    reader = StudyReader(study.path)
    measured = Measurements(reader.tally(0), reader.manifest.first_variant, SECONDS_PER_MOVE)
    ranges = {name: one for name in metrics if isinstance(one := measured.quantity(name), Measure)}
    figures = [(name, end) for name, one in metrics.items() for end in one.values()]
    for game in played[: min(sample, 100)]:
        has_decisions = any(round_.moves or round_.declined for round_ in game.rounds)
        figures += [one for one in twin_figures([game], 1).items() if one[0] != "choices" or has_decisions]
    for name, value in figures:
        assert name not in ranges or ranges[name].least - 1e-9 <= value <= ranges[name].most + 1e-9, name


@pytest.fixture
def check_briefly(scratch, monkeypatch):
    """With a smaller sample, so that its games can all be replayed. It ends within the second shard of three."""
    sample = 12
    for module in (counting, shards):
        monkeypatch.setattr(module, "SAMPLE", sample)
    return lambda **options: check(24, sample, shard_games=8, **options)


def generated(number, with_mods):
    dice, variant = random.Random(number), generated_variant(number, large=number % 4 == 3)
    rules = variant.rules.changed({"max_rescues": min(variant.rules.max_rescues, 3), "rounds": dice.randint(1, 4)})
    kinds = ["random", "greedy", "careful", *dice.choice(([], ["child", "careful+miss=0.3+slip=0.2"]))]
    mods = [*SCORING_MODS, *ACTING_MODS, CHAOS, *(FITTING_MODS if rules.play == "forced" else ())]
    return {
        "settings": rules.to_dict(),
        "deck": variant.deck,
        "bots": dice.choices(kinds, k=rules.players),
        "mods": dice.sample(mods, dice.randint(1, 3)) if with_mods else [],
        "seed": number,
    }


@pytest.mark.xdist_group("twin's mods")
@pytest.mark.parametrize("name", CHOSEN)
def test_chosen_variants(check_briefly, name):
    check_briefly(**CHOSEN[name])


@pytest.mark.parametrize("number", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 80))])
def test_generated_variants(check_briefly, number):
    check_briefly(**generated(number, with_mods=False))


@pytest.mark.slow
@pytest.mark.xdist_group("twin's mods")
@pytest.mark.parametrize("number", range(100, 140))
def test_generated_variants_under_mods(check_briefly, number):
    check_briefly(**generated(number, with_mods=True))


def test_the_real_sample(scratch):
    check(2600, 2048, settings={"players": 2, "hand_size": 3, "table_size": 2, "target_score": 6})
