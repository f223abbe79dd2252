"""--adapt, the findings on blind bots, and the neighbour gaps of --tables."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import spiaggia
from folders import findings
from helpers import DATA, lifeguard_deck, variant
from spiaggia.bots.weight_files import load_weights, trained_weights
from spiaggia.stats.estimates import Estimate
from spiaggia.store import writer
from spiaggia.store.manifest_file import manifest_text, read_manifest
from spiaggia.studies.comparison import spec
from spiaggia.studies.comparison.adaptation import Learning
from spiaggia.studies.training.coach import Budget, Lesson, with_weights
from spiaggia.variants.blind_bots import blind_findings

pytestmark = [pytest.mark.usefixtures("scratch"), pytest.mark.xdist_group("aware")]
COSTLY = str(DATA / "costly_specials.py")


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(spec, "_BUDGET", Budget(3, 128, 16, 16))


def bots_of(folder):
    return read_manifest(Path(folder)).first_variant.bots


def test_players_learn_the_second_edition_and_the_findings_say_how(monkeypatch):
    monkeypatch.setattr(spec, "_BUDGET", Budget(12, 1536, 0, 0))
    study = spiaggia.run(rules="second-edition", bots="careful", adapt=True, games=8000, out="a")
    found = study.summary()
    assert found["adaptation"]["gain"]["low"] > 0.03 and found["bots"] == ["careful+adapted"] * 4
    assert found["adaptation"]["learnt"][0] in found["findings"][4] and "No conclusion" in found["findings"][4]
    assert load_weights(Path("a", found["adaptation"]["file"])) == bots_of("a")[0].weights
    assert (
        found["adaptation"]["before"]["metrics"]
        == spiaggia.run(rules="second-edition", bots="careful", games=8000).summary()["metrics"]
    )
    assert study.table("games").num_rows == 4 * 8000 == study.query("SELECT count(*) AS n FROM games")["n"][0].as_py()
    assert study.replay(7) and study.verify() == []


def test_players_keep_their_flaws_and_random_seats_stay():
    spiaggia.run(bots="child,casual,sharp,random", adapt=True, games=40, out="a")
    given, adapted = variant("", "child,casual,sharp,random").bots, bots_of("a")
    assert [bot.name for bot in adapted] == ["child+adapted", "casual+adapted", "sharp+adapted", "random"]
    assert [bot.flaws for bot in adapted] == [replace(given[0].flaws, memory=0), *(bot.flaws for bot in given[1:])]


def test_a_conclusion_that_rested_on_blind_bots_is_named():
    options = {"vs": COSTLY, "bots": "careful", "games": 3000, "rounds": 1}
    blind, adapted = (spiaggia.compare(adapt=adapt, **options).summary() for adapt in (None, True))
    assert (
        "costly_specials" in blind["findings"][0]
        and "blind" in blind["findings"][1]
        and "--adapt" in blind["findings"][1]
    )
    changed, gain = (adapted["variants"][1]["adaptation"][key] for key in ("changed", "gain"))
    assert gain["low"] > 0.2 and changed and changed[0] in adapted["findings"][1]
    assert not any("blind" in finding for finding in adapted["findings"])


@pytest.mark.parametrize("writes", [2, 4, 5, 6])
def test_an_interrupted_study_goes_on_to_the_same_result(monkeypatch, writes):
    options, real, calls = (
        {"adapt": True, "games": 60, "players": 3, "bots": "casual"},
        writer.StudyWriter.write_manifest,
        [],
    )

    def write_and_stop(self):
        calls.append(real(self))
        if len(calls) == writes:
            raise KeyboardInterrupt

    spiaggia.run(out="whole", **options)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer.StudyWriter, "write_manifest", write_and_stop)
        spiaggia.run(out="cut", **options)
    assert spiaggia.open_study("cut").summary()["finished"] == (writes == 6)
    spiaggia.run(out="cut", threads=1, **options)
    assert findings("cut") == findings("whole")


def test_more_games_need_no_more_training_even_in_a_release_that_trains_otherwise(monkeypatch):
    spiaggia.run(adapt=True, games=50, out="a")
    spiaggia.run(adapt=True, games=90, out="b")
    monkeypatch.setattr(spec, "_BUDGET", None)
    monkeypatch.setattr("spiaggia.execute.runner.Runner.try_out", None)
    spiaggia.run(adapt=True, games=90, out="a")
    assert findings("a") == findings("b")


@pytest.mark.slow
def test_it_works_with_decks_tables_precision_and_own_metrics():
    top = {"top": "SELECT game, max(score) AS value FROM games GROUP BY game"}
    study = spiaggia.compare("teams=2", adapt=True, decks=2, tables=True, precision=20, games=8, rounds=1, metrics=top)
    found = study.summary()
    assert all("adaptation" in one and "top" in one["metrics"] for one in found["variants"])
    assert {one["variant"] for one in found["tables"]["neighbour_gaps"]} == {"baseline"}
    assert {"child+adapted", "search:64"} < set(study.table("games")["bot"].to_pylist())


@pytest.mark.parametrize("bots", ["random", "search:4", "careful,careful,careful,search:4"])
def test_bots_that_cannot_be_trained_are_refused(bots):
    with pytest.raises(spiaggia.InputError, match="cannot be trained"):
        spiaggia.run(adapt=True, bots=bots)


def test_a_folder_is_not_shared_with_unadapted_games():
    spiaggia.run(games=10, out="a")
    with pytest.raises(spiaggia.InputError, match="--adapt"):
        spiaggia.run(games=10, adapt=True, out="a")


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        (variant("", "greedy", mods=[COSTLY]), "the mod costly_specials"),
        (variant("", "casual+aware,casual,random,random", lifeguard_deck()), "own points, and casual players"),
        (variant("special_points=9", "sharp"), "special_points"),
        (variant("series_size=2", "greedy"), "series_size"),
        (variant("series_size=2", "careful"), None),
        (variant("prize_to=pile", "careful"), "prize_to"),
        (variant("prize_to=pile,prize_at=0", "careful"), None),
        (variant("hand_size=5,order_bonus=[0,1,2,3]", "greedy", mods=["own_series"]), None),
        (variant("special_points=9", "careful+aware", mods=[COSTLY]), None),
        (variant("special_points=9", "random,random,search:4,search:4", mods=[COSTLY]), None),
        (variant("", "careful+aware", mods=[str(DATA / "pickpocket.py")]), "partly blind"),
    ],
)
def test_when_bots_are_blind(played, cause):
    found = list(blind_findings([played]).values())
    assert [cause in one and "--adapt" in one for one in found] == ([True] if cause else [])


@pytest.mark.parametrize(
    "words",
    ["run --mod", "sweep hand_size=3,4 --mod", "cards --mod", "tournament --bots greedy,careful --mod", "mod check"],
)
def test_each_command_says_so_once(command, words):
    told = command(words, COSTLY, "--games", "20", "--json").json()["findings"]
    assert sum("blind" in finding and "--adapt" in finding for finding in told) == 1


def test_adapted_players_are_still_partly_blind_to_points_between_moves():
    (found,) = blind_findings(
        [with_weights(variant("prize_to=pile", "casual", mods=[str(DATA / "pickpocket.py")]))]
    ).values()
    assert "partly blind" in found and "prize_to" not in found
    assert not blind_findings([with_weights(variant("prize_to=pile", "casual"))])


def test_the_line_ups_of_aware_bots_are_aware():
    path = spiaggia.run(bots="casual+aware", tables=True, games=2, players=3, rounds=1).path
    assert {bot.name for one in read_manifest(path).variants for bot in one.bots if not bot.aware} == {"search:64"}


def test_a_mods_fault_in_training_is_told_as_that():
    Path("faulty.py").write_text("def score(game, seat):\n    return 1 // (seat - 1)\n")
    with pytest.raises(spiaggia.ModError, match=r"While the bots trained.*faulty"):
        spiaggia.run(mods="faulty.py", adapt=True, games=10)


def test_a_loss_from_adapting_is_not_passed_off_as_better_play():
    lesson = Lesson(trained_weights(), trained_weights())
    assert "adapting failed" in Learning("", lesson, Estimate(-0.06, -0.07, -0.05)).words
    assert "no clear gain" in Learning("", lesson, Estimate(0.01, -0.01, 0.03)).words


def test_tables_find_whom_it_pays_to_sit_after():
    found = spiaggia.run(rules="second-edition", tables=True, games=2000, keep="none").summary()
    family, friends = found["tables"]["neighbour_gaps"]
    assert (family["weaker"], family["others"], friends["weaker"]) == ("child", "sharp", "casual")
    assert family["neighbour_gap"]["low"] > 0.1 and family["by_place"][0]["low"] > 0.4 > family["by_place"][2]["high"]
    assert "For a family, with one child among sharp players, the neighbour gap" in found["findings"][-2]


def test_a_folder_of_tables_from_before_the_neighbour_gap_opens_and_gains_it():
    options = {"tables": True, "games": 4, "players": 3, "rounds": 1}
    path = spiaggia.run(**options).path
    whole, manifest = findings(path), read_manifest(path)
    earlier = replace(manifest, game_sets=manifest.game_sets[: len(manifest.own_sets)])
    (path / "manifest.json").write_text(manifest_text(earlier))
    for tally in sorted((path / "tallies").iterdir())[len(earlier.game_sets) :]:
        tally.unlink()
    assert "probe" not in json.dumps(json.loads((path / "manifest.json").read_text()))
    assert "neighbour_gaps" not in findings(path)["tables"] and not findings(path)["damage"]
    assert spiaggia.run(**options).path == path and findings(path) == whole
