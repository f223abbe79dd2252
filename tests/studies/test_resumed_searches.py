"""A search that is resumed under libraries that would decide otherwise."""

import random
import shutil
from pathlib import Path

import optuna
import pytest

import spiaggia
from folders import findings
from spiaggia.store.manifest_file import read_manifest
from spiaggia.studies.kinds import train
from spiaggia.studies.kinds.tune.sampler import Sampler

GAMES, TRIALS = 10, 13  # too few trials for every single change, so that all but the first are the sampler's
TUNE = {"goal": "seats=0.1", "allow": ["order_bonus", "corners=even", "turn_limit=2..9"], "rounds": 1}
TUNE |= {"trials": TRIALS, "games": GAMES}


class Stop(Exception):
    pass


def stopped(study, after_games, **options):
    def progress(done, wanted):
        if done >= after_games:
            raise Stop

    with pytest.raises(Stop):
        study(**options, out="run", progress=progress, threads=1)
    return read_manifest(Path("run"))


def use_another_sampler(monkeypatch):
    usual = optuna.samplers.TPESampler
    monkeypatch.setattr(optuna.samplers, "TPESampler", lambda seed: usual(seed=seed + 1))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return findings(spiaggia.tune(**TUNE, out=tmp_path_factory.mktemp("tune")).path)


def test_a_tune_resumed_with_the_same_sampler_is_an_unbroken_one(scratch, unbroken):
    for trials_stored in (3, len(unbroken["trials"])):
        stopped(spiaggia.tune, GAMES * trials_stored, **TUNE)
    assert findings(spiaggia.tune(**TUNE, out="run").path) == unbroken


def test_a_tune_resumed_with_another_sampler_keeps_its_trials_and_its_budget(scratch, monkeypatch):
    before = stopped(spiaggia.tune, GAMES * 7, **TUNE)
    use_another_sampler(monkeypatch)
    told, tell = [], Sampler.tell
    monkeypatch.setattr(Sampler, "tell", lambda sampler, costs: told.extend(costs) or tell(sampler, costs))
    study = spiaggia.tune(**TUNE, out="run")
    trials = [trial["name"] for trial in study.summary()["trials"]]
    assert trials[1 : len(before.game_sets)] == [one.variant.name for one in before.game_sets[1:]]
    assert study.verify() == [] and len(told) == TRIALS - 1


def test_a_tune_that_was_stopped_after_its_trials_ends_whole_with_another_sampler(scratch, monkeypatch, unbroken):
    before = stopped(spiaggia.tune, GAMES * (len(unbroken["trials"]) + 1), **TUNE)
    assert before.game_sets[-1].variant.name.endswith("(shortlist)")
    shutil.copy("run/tallies/00001-00000000.tally", "run/tallies/00300-00000000.tally")  # as if ahead of the manifest
    use_another_sampler(monkeypatch)
    study = spiaggia.tune(**TUNE, out="run")
    assert {trial["name"] for trial in unbroken["trials"]} <= {trial["name"] for trial in study.summary()["trials"]}
    assert study.verify() == [] and Path("run/surplus/tallies/00300-00000000.tally").exists()


def test_training_resumed_with_other_luck_verifies(scratch, monkeypatch):
    stopped(spiaggia.train, 100, generations=1, games=20)
    monkeypatch.setattr(train, "Random", lambda seed: random.Random(seed + 1))
    assert spiaggia.train(generations=1, games=20, out="run").verify() == []
