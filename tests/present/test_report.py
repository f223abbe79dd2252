"""The report, as headless Chromium shows it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import spiaggia
from folders import STUDIES
from spiaggia.errors import InputError
from spiaggia.game.deck import Deck, default_deck
from spiaggia.present.charts.rendering import to_svgs
from spiaggia.present.charts.vega import vega_lite
from spiaggia.store.manifest_file import manifest_text, read_manifest
from spiaggia.studies.stored.opened import OpenedStudy

MARKUP = "</script><img src=x onerror=alert(1)>\"'{{7*7}}"
CLIPPED = """() => [...document.querySelectorAll("figure svg text")].filter(text => {
    const [box, frame] = [text, text.closest("svg")].map(one => one.getBoundingClientRect());
    const beyond = Math.max(
        frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
    return box.width && beyond > 0.5;
}).map(text => text.textContent)"""
BROKEN_WORDS = """() => {
    document.querySelectorAll("details").forEach(part => part.open = true);
    return [...document.querySelectorAll(".deck dd, .deck dt")].filter(cell => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return !cell.textContent.includes(" ") && range.getClientRects().length > 1;
    }).map(cell => cell.textContent);
}"""
CHARTS = {
    "run": ["Who wins, by seat", "fair: 25.0%", "Final scores", "Where the points come from", "How long a round lasts"],
    "compare": ["What changes", "over drawn decks", "change over drawn decks"],
    "sweep": ["Seat spread (percentage points)", "hand_size", "recycle"],
    "cards": ["Worth of a figure", "lido ★"],
    "tune": ["Goal: stalemates", "Every set of changes tried"],
    "tournament": ["Who wins, by bot", "Head to head"],
    "ladder": ["The skill ladder", "greedy against random"],
    "train": ["Weights, before and after"],
}


@pytest.fixture
def run(tmp_path):
    return spiaggia.run(games=100, shard_games=64, out=tmp_path / "run")


def charts_of(study):
    return OpenedStudy(study.path).summary().page().charts


def chart_text(page):
    return " ".join(page.locator("figure svg tspan, figure svg text:not(:has(tspan))").all_text_contents())


@pytest.mark.parametrize("kind", STUDIES)
def test_every_kind_has_findings_charts_a_game_and_its_command(command, visit, kind):
    summary = command(STUDIES[kind], "--out", "study", "--json").json()
    assert command("report study").status == 0
    page = visit("study/report.html")
    headings = page.locator("h2").all_inner_texts()
    opening = ["Scorecard"] * (kind in ("run", "compare", "sweep")) + ["Findings", "Charts"]
    assert headings[: len(opening)] + headings[-3:] == [*opening, "Terms", "A sample game", "Appendix: making it again"]
    printed, told = command("summary study").out, page.locator("#findings li").all_inner_texts()
    assert told and [text for text in told if " ".join(text.split()) not in " ".join(printed.split())] == []
    whole_page = page.text_content("main")
    for finding in summary["findings"]:
        assert [sentence for sentence in re.split(r"(?<=\.) ", finding) if sentence not in whole_page] == []
    assert page.locator("#deck").is_visible() == (kind == "cards")
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        page.add_style_tag(content='svg text, body { font-family: "DejaVu Sans", Verdana !important; }')
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate(BROKEN_WORDS) == []
    assert not re.search(r'aria-label="[^"]*\b0000\d\b', page.content())
    assert page.inner_text("#command") == summary["command"]
    assert [text for text in CHARTS[kind] if text not in chart_text(page)] == []
    assert "NaN" not in page.content()
    for chart in page.locator("figure svg").all():
        assert chart.bounding_box()["height"] > 50
        assert chart.locator("g.role-mark path").count()
    assert page.locator("#deck .card .corner").count() == 4 * 56
    assert page.locator("#slots .card").count() == 3


def test_several_folders_open_with_a_scorecard_in_words(command, visit):
    command("run --games 3000 --players 6 --bots casual --out printed")
    command("compare --games 3000 --vs replace=end_of_turn --vs", "Ours: house", "--out", "ideas")
    Path("notes.txt").write_bytes(f"Perché?\r\n\r\n{MARKUP}".encode("cp1252"))
    assert command("report", "As printed: printed", "ideas", "--title", MARKUP, "--notes", "notes.txt").status == 0
    page = visit("printed/report.html")
    names = ["As printed", "ideas: baseline", "ideas: replace=end_of_turn", "ideas: Ours"]
    assert page.locator("#scorecard tbody th b").all_inner_texts() == names
    rows = page.locator("#scorecard tbody tr")
    assert "redeal the table" in rows.nth(3).inner_text()
    assert [rows.nth(row).locator("td").nth(1).get_attribute("class") for row in (1, 3)] == ["bad", "good"]
    assert page.inner_text("h1") == MARKUP
    assert page.locator("#author p").all_inner_texts() == ["Perché?", MARKUP]
    assert all("The deck is reconstructed" in text for text in page.locator(".findings").all_inner_texts())
    assert "Longest wait" in page.inner_text("#terms")
    body, _, appendix = page.inner_text("main").partition("Appendix")
    assert not re.search(r" --\w|engine", body)
    assert "lanes engine" in appendix
    page.add_style_tag(content='svg text { font-family: "DejaVu Sans", Verdana !important; }')
    assert page.evaluate(CLIPPED) == []
    for words, message in (("printed printed", "Name one"), ("printed --notes none.txt", "none.txt")):
        assert message in command(f"report {words}").err


def test_stepping_follows_the_replay(run, visit):
    page, story = visit(run.report()), run.replay(1)
    first = story["rounds"][0]
    assert page.is_disabled("#back")
    page.click("#next")
    assert page.inner_text("#event") == first["events"][0]["text"]
    page.press("#position", "ArrowRight")
    assert page.inner_text("#event") == first["events"][1]["text"]
    covered = sum(card is not None for slot in first["events"][1]["table"] for card in slot["attached"])
    assert page.locator("#slots .covered").count() == covered > 0
    page.click("#back")
    assert page.inner_text("#event") == first["events"][0]["text"]
    for _ in story["rounds"]:
        page.click("#next-round")
    assert page.is_disabled("#next")
    for seat, total in zip(page.locator(".seat").all_inner_texts(), story["totals"], strict=True):
        assert f"Total: {total}\n" in seat


def test_charts_and_the_game_need_no_scripts(run, visit):
    page = visit(run.report(), java_script_enabled=False)
    assert page.locator("figure svg").count() == 7
    assert not page.is_visible("#next")
    assert run.replay(1)["rounds"][0]["events"][0]["text"] in page.text_content("#game pre")


def test_names_stay_text(tmp_path, visit):
    def bot(seen, moves, *_):
        return moves[0]

    bot.__name__ = bot.__qualname__ = MARKUP
    names = {"tipo01": MARKUP, "tipo02": "constructor", "tipo03": "a\x01b"}
    cards = [
        replace(card, centre=names.get(card.centre, card.centre), corners=[names.get(c, c) for c in card.corners])
        for card in default_deck().cards
    ]
    deck, rules = Deck(MARKUP, cards), tmp_path / "&lt;b&gt; 'x'.toml"
    rules.write_text("prize_at = 1")
    studies = {
        "<img": spiaggia.cards(games=50, deck=deck, out=tmp_path / "cards"),
        "onerror": spiaggia.tournament(games=2, players=2, bots=[bot, "greedy"], deck=deck, out=tmp_path / "bots"),
        "'x'": spiaggia.compare(rules, games=50, deck=deck, out=tmp_path / "compare"),
    }
    for fragment, study in studies.items():
        page = visit(study.report())
        page.click("#next-round")
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == 2
        assert MARKUP in page.inner_text("#again")
        assert fragment in page.inner_text("#tables")
        assert fragment in page.locator("#charts").text_content()


def test_a_python_bot_is_not_loaded(scratch):
    Path("mine.py").write_text("open('loaded', 'w').close()\ndef first(seen, moves, *_): return moves[0]\n")
    spiaggia.run(games=2, bots="mine.py:first", out="run")
    Path("loaded").unlink()
    assert 'id="story"' in spiaggia.open_study("run").report().read_text(encoding="utf-8")
    assert not Path("loaded").exists()


def test_damage_is_told_first(run, visit):
    min((run.path / "tallies").iterdir()).write_bytes(b"")
    page = visit(spiaggia.open_study(run.path).report())
    assert page.inner_text("header + *").startswith("Damaged")
    assert page.locator("figure svg").count() == 7
    assert "There is no sample game. The shard that holds game 1 is damaged" in page.inner_text("#game")


@pytest.mark.parametrize("kind", STUDIES)
def test_a_study_with_no_games_yet(command, kind):
    assert command(STUDIES[kind], "--out", "study").status == 0
    unfinished = replace(read_manifest(Path("study")), finished=False, outcome={})
    Path("study/manifest.json").write_text(manifest_text(unfinished))
    shutil.rmtree("study/tallies")
    study = spiaggia.open_study("study")
    for path in (study.report(), study.export("summary", "summary.md")):
        text = path.read_text(encoding="utf-8")
        assert text.index("Unfinished") < text.index("There are no findings yet.")
    with pytest.raises(InputError, match="no results for summary yet"):
        study.table("summary")


def test_only_a_report_is_replaced_unasked(run, tmp_path):
    path = tmp_path / "page.html"
    path.write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        run.report(path)
    assert path.read_text() == "mine"
    for bad, message in (("manifest.json", "end .* in .html"), ("games/page.html", "own files")):
        with pytest.raises(InputError, match=message):
            run.report(run.path / bad, overwrite=True)
    first = run.report(path, overwrite=True).read_bytes()
    assert run.report(path).read_bytes() == first
    (run.path / "report.html").write_text("cut short")
    assert run.report().read_bytes() == first


def test_a_chart_holds_the_summarys_figures(run):
    chart, share = vega_lite(charts_of(run)[0]), run.summary()["metrics"]["win_share_2"]
    bars, fair = chart["datasets"].values()
    assert {end: bars[1][end] for end in share} == pytest.approx({end: 100 * share[end] for end in share})
    assert fair == [{"value": 25}]


def test_a_large_sweep_maps_the_settings_that_matter(tmp_path):
    grid = ["tipo_points=1..5", "photo_points=1..5", "hand_size=2..6"]
    charts = charts_of(spiaggia.sweep(grid, games=8, keep="none", out=tmp_path / "sweep"))
    stalemates = next(chart for chart in charts if chart.title == "Stalemates (%)")
    assert (stalemates.row_title, stalemates.column_title) == ("tipo_points", "hand_size")
    captions = " ".join(chart.caption for chart in charts)
    assert "mean over photo_points" in captions
    assert "first 9 of 125 variants" in captions


def test_one_game_without_points_still_draws(tmp_path):
    barren = Deck("barren", [replace(default_deck().cards[0], corners=["other"] * 4)] * 24)
    drawn = to_svgs(charts_of(spiaggia.run(games=1, deck=barren, out=tmp_path / "run")))
    assert len(drawn) == 7
    assert not any("NaN" in svg for svg in drawn)
