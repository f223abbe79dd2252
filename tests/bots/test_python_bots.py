"""Telling users' bots apart, and keeping them out of the product's way."""

import functools
import threading
from pathlib import Path

import pytest

import spiaggia

SMALL = {"games": 2, "players": 2, "rounds": 1}


def closure(k):
    return lambda observation, moves: moves[k]


def pick(observation, moves, k):
    return moves[k]


class Picker:
    def __init__(self, k, lock=None):
        self.k, self.lock = k, lock

    def __call__(self, observation, moves):
        return moves[self.k]


def in_a_notebook(k):
    cell = {"__name__": "__main__", "K": k}
    exec("def bot(observation, moves): return moves[K]", cell)
    return cell["bot"]


@pytest.mark.parametrize("make", [closure, lambda k: functools.partial(pick, k=k), Picker, in_a_notebook])
def test_bots_that_differ_only_in_what_they_hold_are_different_bots(scratch, make):
    first, last, again = (spiaggia.run(bots=make(k), **SMALL).path for k in (0, -1, 0))
    assert first == again != last
    assert len(list((spiaggia.tournament(bots=[make(0), make(-1)], **SMALL).path / "games").iterdir())) == 2


def test_a_bot_that_cannot_be_pickled_matches_no_other(scratch):
    assert len({spiaggia.run(bots=Picker(k, threading.Lock()), **SMALL).path for k in (0, -1)}) == 2


def test_each_bot_file_has_its_own_helpers_and_they_are_part_of_it(command):
    for folder, k in (("a", 0), ("b", -1)):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text("import helper\ndef go(observation, moves): return moves[helper.K]")
        Path(folder, "helper.py").write_text(f"K = {k}")
    by_file = command("run --bots a/bot.py:go,b/bot.py:go --players 2 --games 3 --out run --json").json()
    assert by_file["metrics"] == spiaggia.run(bots=[closure(0), closure(-1)], players=2, games=3).summary()["metrics"]
    Path("a/helper.py").write_text("K = 0 * 1")
    assert "changed" in command("run --bots a/bot.py:go,b/bot.py:go --players 2 --games 3 --out run").err


def test_a_bot_may_print_and_be_mended_in_the_same_folder(command):
    Path("bot.py").write_text("def go(observation, moves): return 1 / 0")
    assert command("run --bots bot.py:go --games 1 --out run").status == 1
    Path("bot.py").write_text("def go(observation, moves): return print('thinking') or moves[0]")
    said = command("run --bots bot.py:go --games 1 --out run --json")
    assert said.json()["games"] == 1 and "thinking" in said.err


def test_a_study_files_bot_is_found_again(command):
    Path("mine").mkdir()
    Path("mine/bot.py").write_text("def go(observation, moves): return moves[0]")
    Path("mine/a.toml").write_text('study = "run"\nbots = "bot.py:go"\ngames = 1\nout = "res"')
    assert command("study mine/a.toml --json").json()["command"].startswith("cd mine && spiaggia run --bots bot.py:go")
    next(Path("mine/res/games").iterdir()).unlink()
    assert command("verify mine/res --repair --load-bots").status == 0
