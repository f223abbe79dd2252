"""Tags, negative points, and decks of over 64 cards, from the file to every kind of result."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import naive
import spiaggia
from helpers import DATA, lifeguard_deck
from naive_metrics import pile_of
from pages import blocks
from spiaggia.game.files.decks import deck_csv, read_deck

FIVE, LIFEGUARD = DATA / "five-series.csv", DATA / "lifeguard.py"


def with_columns(headings, cells):
    """The usual deck, with these cells on its first card."""
    header, first, *rows = deck_csv(spiaggia.default_deck()).splitlines()
    Path("deck.csv").write_text("\n".join([f"{header},{headings}", f"{first},{cells}", *rows]), encoding="utf-8")
    return read_deck(Path("deck.csv"))


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        *(("tags", cell) for cell in ("a b", '"B, a"', "a;b;", "#a #b", "a | b / a", "\"['a', 'b']\"")),
        *((heading, "a b") for heading in ("Tag", " Etichette ")),
        ("tag,tags", "a,b"),
        ("Tag 1,Tag 2,Tag 3", "a,-,b"),
    ],
)
def test_tags_are_read_however_they_are_typed(scratch, headings, cells):
    deck, warnings = with_columns(headings, cells).deck, with_columns(headings, cells).warnings
    assert (deck.cards[0].tags, deck.tags, deck.reconstructed, warnings) == (("a", "b"), ("a", "b"), True, ())


def test_no_tags_column_stops_a_deck_that_opened_without_it(scratch):
    reading = with_columns("tags", "#REF!")
    assert reading.deck.cards == spiaggia.default_deck().cards and "Left out the tags in row 2" in reading.warnings[0]
    assert "Did you mean 'etichette'" in with_columns("etichete", "a").warnings[0]


@pytest.mark.parametrize("cell", ["-3", "−3", "– 3", "(3)", "-3.0", "'-3", '"-3,00"'])
def test_negative_points_are_read_however_they_are_typed(scratch, cell):
    assert with_columns("punti", cell).deck.cards[0].points == -3


def test_points_beyond_the_limit_are_refused(scratch):
    with pytest.raises(spiaggia.InputError, match="from -20 to 20"):
        with_columns("points", "-21")


@pytest.mark.parametrize("name", ["deck.csv", "deck.tsv", "deck.xlsx"])
def test_a_saved_deck_keeps_its_tags_and_points(scratch, name):
    first, *others = lifeguard_deck().cards
    deck = spiaggia.Deck("deck", [replace(first, tags=["=1+1", "Città"]), *others])
    spiaggia.save_deck(deck, name)
    assert spiaggia.load_deck(name) == deck == spiaggia.Deck.from_dict(deck.to_dict())


def test_negative_points_reach_the_scores_and_their_intervals(scratch):
    deck = spiaggia.Deck("stings", [replace(card, points=-2) for card in spiaggia.default_deck().cards])
    study = spiaggia.run(games=300, deck=deck)
    for row in study.table("rounds", games=20).to_pylist():
        assert row["score"] == naive.score(spiaggia.Rules(), deck, pile_of(row))
    found = study.summary()
    for name in ("score_1", "tipo_points", "special_points"):
        assert found["metrics"][name]["low"] < found["metrics"][name]["value"] < found["metrics"][name]["high"] < 0
    assert "shares leave out the sources that take points away" in study.report().read_text(encoding="utf-8")
    Path("sheet.csv").write_text("game,round,seat,score\n" + "".join(f"1,1,{n},-{2 * n}\n" for n in (1, 2, 3, 4)))
    assert spiaggia.playtests("sheet.csv", deck=deck, games=300).summary()["finished"]


def test_unused_and_missing_tags_are_named(command):
    spiaggia.save_deck(lifeguard_deck(), "deck.csv")
    Path("typo.py").write_text('TAG = "Jelyfish"\ndef after_capture(game, card): game.has_tag(card, TAG)')
    (unused,) = command("compare --deck deck.csv --games 5 --json --vs", LIFEGUARD).json()["warnings"]
    assert "the tag 'jellyfish'," in unused
    said = command("mod check typo.py --deck deck.csv --games 5").err
    assert "the tags 'jellyfish', 'lifeguard'," in said
    assert "'jelyfish', which no card has. Did you mean 'jellyfish'?" in said


def test_tags_change_the_games_only_under_a_mod_that_asks_for_them(scratch):
    deck = lifeguard_deck()
    plain = spiaggia.Deck(deck.name, deck.untagged_cards)
    spiaggia.run(games=5, deck=plain, out="plain")
    assert spiaggia.run(games=9, deck=deck, out="plain").summary()["games"] == 9
    spiaggia.run(games=5, deck=plain, mods=LIFEGUARD, out="modded")
    with pytest.raises(spiaggia.InputError, match="other cards"):
        spiaggia.run(games=9, deck=deck, mods=LIFEGUARD, out="modded")


def test_the_docs_examples_are_the_mods_that_are_tested(command):
    thief, lifeguard = blocks("choices.md", "python")
    assert thief in command("mod new --from thief").out and lifeguard == LIFEGUARD.read_text(encoding="utf-8")


def test_a_large_decks_piles_take_two_columns_and_sql_reads_both(command):
    large = spiaggia.Deck("large", (spiaggia.default_deck().cards * 3)[:128])
    study = spiaggia.compare([large], games=30, keep="rounds", out="both")
    rows = study.table("rounds").to_pylist()
    held = "SELECT variant, game, round, seat, list(n ORDER BY n) FILTER (in_pile(r, n)) AS cards"
    found = study.query(f"{held} FROM rounds r, range(-1, 130) AS t(n) GROUP BY ALL").to_pylist()
    assert {tuple(row.values())[:4]: row["cards"] or [] for row in found} == {
        (row["variant"], row["game"], row["round"], row["seat"]): pile_of(row) for row in rows
    }
    assert {63, 64, 127} <= {card for row in rows for card in pile_of(row)}
    command("export both --table rounds --to rounds.jsonl")
    lines = Path("rounds.jsonl").read_text().splitlines()
    assert [json.loads(line)["pile_high"] for line in lines] == [str(row["pile_high"]) for row in rows]

    small = spiaggia.run(games=30, out="small")
    assert "pile_high" not in small.table("rounds").column_names
    sql = (
        "SELECT folder, bool_or(in_pile(rounds, 3)) AS low, bool_or(in_pile(rounds, 70)) AS high FROM rounds GROUP BY 1"
    )
    assert command("query small --json --sql", sql).json()["rows"] == [{"folder": "small", "low": True, "high": False}]
    assert sorted(row["high"] for row in command("query small both --json --sql", sql).json()["rows"]) == [False, True]


def test_the_cards_study_counts_every_card_of_a_large_deck(scratch):
    study = spiaggia.cards(games=200, deck=FIVE, keep="rounds")
    piles = [pile_of(row) for row in study.table("rounds").to_pylist()]
    found = [card["captured"]["value"] for card in study.summary()["cards"]]
    assert found == pytest.approx([sum(card in pile for pile in piles) / 600 for card in range(68)], abs=1e-6)


@pytest.mark.parametrize(
    "words",
    [
        "sweep players=2,8 --games 20",
        "tournament --bots greedy,search:8 --games 2",
        "tune --goal seats=5 --trials 2 --games 50",
        "train --generations 1 --games 20",
        "run --decks 2 --games 20",
    ],
)
def test_every_kind_of_study_takes_a_large_deck(command, words):
    assert command(f"{words} --json --out study --deck", FIVE).json()["deck"]["cards"] == 68
    assert command("verify study").status == 0


def test_a_large_deck_is_checked_printed_and_refused_only_by_lanes(command):
    assert "68 cards" in command("deck check", FIVE).out
    command("deck print --to cards.html", FIVE)
    assert Path("cards.html").read_text(encoding="utf-8").count('class="front"') == 68
    assert "cannot play a deck of over 64 cards" in command("run --engine lanes --deck", FIVE).err
