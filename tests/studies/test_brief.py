"""What the terminal prints without --all, and the charts that draw variants together."""

import re
from dataclasses import replace

import pytest

import spiaggia
from helpers import DATA
from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Listing
from spiaggia.present.charts.kinds import Curves, Panels, Ridges, Shade
from spiaggia.present.charts.vega import vega_lite
from spiaggia.stats.estimates import Estimate
from spiaggia.studies.comparison.charts import course_charts
from spiaggia.studies.comparison.findings import is_better
from spiaggia.studies.stored.opened import OpenedStudy

IDEA = "compare --players 6 --bots casual --vs turn_limit=5 --games 3000 --out idea"


@pytest.fixture
def narrow(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    return command


@pytest.mark.parametrize(
    "words",
    [
        IDEA,
        "compare --bots casual --vs family --games 300",
        "compare --bots child --vs mod=catch_up,hand_size=5,table_size=4,stalemate=redeal_table --games 300",
        "run --players 6 --set teams=2 --bots casual --games 300",
        "run --players 8 --bots casual --games 300",
        "run --players 6 --bots casual --rules family --games 300",
        f"summary {DATA / 'format-2-added' / 'audit'}",
    ],
)
def test_one_variant_fits_35_lines_and_leaves_engines_and_flags_to_all(narrow, words):
    brief, full = narrow(words).out, narrow(words, "--all").out
    lines = brief.partition("Stored in")[0].splitlines()
    assert len(lines) < 35 and max(map(len, lines)) <= 80
    assert brief.split("\n\n")[1].startswith("Scorecard")
    assert "assumed, not measured" in brief and "deck is reconstructed" in brief
    assert [bool(re.search("engine", text) or "+miss" in text) for text in (brief, full)] == [False, True]


@pytest.mark.parametrize(
    "words", ["run --set teams=2", "compare --vs players=5", "sweep hand_size=3,5", "tune --trials 2"]
)
def test_all_prints_every_metric(command, words):
    printed, found = command(f"{words} --games 100 --all").out, command(f"{words} --games 100 --json").json()
    metrics = found["variants"][1]["metrics"] if "variants" in found else found.get("winner", found)["metrics"]
    labels = [METRICS[name].label.removesuffix(" points a round") for name in metrics if not METRICS[name].seat]
    assert len(labels) > 30 and [label for label in labels if f"\n{label}" not in printed] == []


def test_the_sentence_and_its_listing_say_what_the_json_does(command):
    baseline, variant = command(f"{IDEA} --json").json()["variants"]
    sentence, listing = OpenedStudy(spiaggia.open_study("idea").path).summary().brief().findings
    gains, _, costs = sentence.partition(", but ")
    assert "fewer rounds leave someone out" in gains and "more games are tied" in costs
    assert not re.search(r"\d", sentence.replace("turn_limit=5", "").replace("seat 1", "")) and sentence.count(".") == 1
    by_title = {metric.title: metric for metric in METRICS}
    for title, before, after, change in listing.rows:
        metric = by_title[title]
        assert metric.name in variant["clear"]
        figures = (baseline["metrics"], variant["metrics"], variant["differences"])
        for text, its in zip((before, after, change), figures, strict=True):
            assert float(text.split()[0].rstrip("%")) == pytest.approx(
                metric.unit.scale * its[metric.name]["value"], abs=0.06
            )
    said = [(metric, rises) for metric in METRICS for rises in (True, False) if metric.trend_words(rises) in sentence]
    assert len(said) == 5 and {metric.title for metric, _ in said} <= {row[0] for row in listing.rows}
    assert [rises for _, rises in said] == [variant["differences"][metric.name]["value"] > 0 for metric, _ in said]


def test_each_of_eight_variants_gets_a_sentence_and_a_short_listing(narrow):
    names = [f"turn_limit={cards}" for cards in range(3, 10)]
    printed = narrow("compare --games 300 --vs max_rescues=3", *(f"--vs={name}" for name in names)).out
    assert len(printed.splitlines()) < 80 and printed.count("Before") == 7
    assert all(f"- With {name}, " in printed for name in names) and "- max_rescues=3 changes nothing" in printed


def test_too_few_games_claim_nothing(command):
    printed = command("compare --vs hand_size=5 --games 2").out
    assert "makes no clear difference" in printed and "? means that these games cannot tell" in printed


def test_a_change_in_the_seats_is_judged_only_where_it_can_be(scratch):
    study = spiaggia.compare(["turn_limit=5", "bots=careful,random,random,random"], games=3000)
    baseline, limited, mixed = study._opened.summary().result.variants
    assert "seat_spread" in mixed.clear and is_better("seat_spread", mixed, baseline) is None

    def judged(before, after):
        was, now = (
            replace(one, metrics={"first_seat_edge": Estimate(edge, edge - 0.01, edge + 0.01)})
            for one, edge in ((baseline, before), (limited, after))
        )
        return is_better("first_seat_edge", now, was)

    assert [judged(0.05, after) for after in (0.04, 0.06, 0, -0.051, -0.09)] == [True, False, True, None, False]


def test_a_comparison_has_one_chart_of_changes_and_every_chart_has_every_variant(scratch):
    study = spiaggia.compare(["turn_limit=5", "players=3"], games=1000)
    page, variants = study._opened.summary().page(), study.summary()["variants"]
    names = [variant["name"] for variant in variants]
    changes, seats, *others = page.charts
    assert [panel.title for panel in seats.panels] == names
    assert [panel.line.value for panel in seats.panels] == pytest.approx([1 / 4, 1 / 4, 1 / 3])
    drawn = {
        Ridges: lambda chart: [row.label for row in chart.rows],
        Curves: lambda chart: list(chart.curves),
        Panels: lambda chart: [bar.label for bar in chart.panels[0].bars],
    }
    assert [drawn[type(chart)](chart) for chart in (changes, *others)] == [names] * 7
    panels = {panel.title: panel.bars for panel in changes.panels}
    assert [bar.estimate.to_json() for bar in panels["Stalemates"]] == [
        v["metrics"]["stalemate_rate"] for v in variants
    ]
    assert [bar.shade for bar in panels["Stalemates"]] == [Shade.BASELINE, Shade.BETTER, Shade.WORSE]
    assert {row[0] for one in page.brief.findings if isinstance(one, Listing) for row in one.rows} <= set(panels)
    for row in others[0].rows:  # the scores
        assert sum(n * count for n, count in enumerate(row.counts, row.lowest)) / sum(row.counts) == pytest.approx(
            row.mean
        )


def told(command, words):
    folder = command(f"compare {words} --json").json()["folder"]
    summary = spiaggia.open_study(folder)._opened.summary()
    return summary, *summary.brief().findings[:2]


def test_every_verdict_that_turns_is_in_the_sentence_and_costs_may_lead(command):
    _, sentence, _ = told(command, "--games 3000 --vs second-edition")  # too few to call its seats fair
    assert "the seats are more even" in sentence.partition(", but ")[0]
    _, sentence, listing = told(command, "--games 3000 --rules second-edition --vs printed")
    costs, _, gains = sentence.partition(", but ")
    assert all(
        words in costs for words in ("less even", "more rounds lock up", "leave someone out", "waits are longer")
    )
    assert " and " not in gains and {"Seat spread", "Stalemates"} <= {row[0] for row in listing.rows}


def test_seats_are_not_set_against_partners_seats(command):
    summary, _, listing = told(command, "--games 3000 --vs teams=2")
    page = summary.page()
    assert "Seat spread" not in [row[0] for row in listing.rows] and "The teams differ" in listing.note
    assert "for teams=2 is between teams" in page.scorecard.note
    labels = {panel.title: [bar.label for bar in panel.bars] for panel in page.charts[0].panels}
    assert (labels["Seat spread"], labels["Team spread"]) == (["baseline"], ["teams=2"])


@pytest.mark.parametrize(
    ("words", "doubt"),
    [
        ("--bots careful,greedy,greedy,greedy --vs bots=greedy --games 300", "bots differ by seat in baseline"),
        (
            "--vs special_points=12 --games 300",
            "Points are on another scale here, which alone may move winning margin",
        ),
        ("--vs prize_at=1 --players 2 --games 6", "may exclude zero"),
    ],
)
def test_a_listing_says_what_would_be_misread(command, words, doubt):
    assert doubt in told(command, words)[2].note


def test_names_that_differ_only_at_their_ends_differ_in_the_chart(scratch):
    start = "hand_size=5,table_size=4,starter=rotate,rounds=4,stalemate=redeal_table,prize_to=pile"
    study = spiaggia.compare([f"{start},turn_limit={cards}" for cards in (3, 9)], games=20)
    drawn = str(vega_lite(study._opened.summary().page().charts[0]))
    assert "turn_limit=3']" in drawn and "turn_limit=9']" in drawn


def test_an_older_folder_without_mean_waits_keeps_its_charts_of_turns_waits_and_leads():
    summary = OpenedStudy(DATA / "target-score" / "run").summary()
    (measured,) = summary.result.variants
    assert "longest_wait" not in measured.metrics
    titles = ["How long a turn lasts", "How long a player waits", "When the winner leads"]
    assert [chart.title for chart in summary.page().charts[-3:]] == titles
    *_, waits, _ = course_charts([measured, measured], 5)
    assert waits.title == titles[1] and [row.mean for row in waits.rows] == [None, None]
