"""Notes on values that were rounded, or that came to the same variant or bot."""

import pytest

import spiaggia


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("sweep miss=0.002,0.003,0.5", "miss=0.002 and 0.003 as one value, 0.003906 (written 0.004 in names)."),
        ("sweep slip=0..0.002..0.001", "slip=0.000 and 0.001 as one value, 0; slip=0.002 as 0.003906"),
        ("sweep memory=8,70 --bots careful", "played as memory=all: memory=70."),
        ("sweep miss=0.25,25%", "counted once: miss=0.25."),
        ("sweep players=2..4,3", "counted once: players=3."),
        ("sweep bots=child,greedy+miss=0.3+slip=0.3", "same games: bots=child and bots=greedy+miss=0.3+slip=0.3."),
        ("sweep memory=0,8", "same games: baseline and memory=0 and memory=8."),
        ("compare --vs miss=0.001", "same games: baseline and miss=0.001."),
        ("compare --vs miss=0.1 --vs miss=0.101", "same games: miss=0.1 and miss=0.101."),
        ("compare --set miss=0.5 --vs bots=careful+miss=0.25", "bots=careful+miss=0.25 is played by careful+miss=0.5."),
        ("run --bots careful+miss=0.0625", "miss=0.0625 as 0.0625 (written 0.062 in names)."),
        ("tune --set slip=0.1 --allow rounds=2", "slip=0.1 as 0.1016."),
        ("tune --allow recycle=no,false", "counted once: recycle=false."),
        ("tournament --bots careful+miss=0.001,careful", "the same bot: careful #1 and careful #2."),
        ("tournament --bots greedy+miss=0.25,random --set miss=0.5", "greedy+miss=0.25 plays as greedy+miss=0.5;"),
        ("ladder --bots random,child,greedy+miss=0.3+slip=0.3", "same bot: child and greedy+miss=0.3+slip=0.3."),
        ("train --bots casual --generations 1", "The trained bot has none"),
    ],
)
def test_a_note_says_what_was_played(command, words, note):
    folder = command(f"{words} --games 5 --json").json()["folder"]
    assert note in "\n".join(spiaggia.open_study(folder).summary()["notes"])


@pytest.mark.parametrize(
    "words", ["sweep miss=0,0.25,0.5 memory=0,all --bots careful", "tournament --bots bot.py:first,bot.py:last"]
)
def test_values_that_are_exact_and_distinct_get_no_note(command, scratch, words):
    (scratch / "bot.py").write_text("def first(seen, moves): return moves[0]\ndef last(seen, moves): return moves[-1]")
    notes = command(f"{words} --games 2 --players 2 --json").json()["notes"]
    assert [note for note in notes if not note.startswith(("The deck", "The lanes"))] == []


@pytest.mark.parametrize(("bot", "uses_memory"), [("random", False), ("greedy", False), ("careful", True)])
def test_only_bots_that_play_alike_are_called_the_same(scratch, bot, uses_memory):
    found = spiaggia.compare("memory=0", bots=bot, games=300).summary()
    assert (found["variants"][0]["metrics"] != found["variants"][1]["metrics"]) == uses_memory
    assert any("same variant" in note for note in found["notes"]) != uses_memory
