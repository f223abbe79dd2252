"""An audit's scorecard, which fits one screen, and the listings behind it."""

from __future__ import annotations

import string
from collections.abc import Iterator, Mapping, Sequence

from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Listing, Marked
from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit, interval
from spiaggia.store.manifest import View
from spiaggia.story.phrases import numbers_in_words
from spiaggia.studies.comparison import scorecard as four_verdicts
from spiaggia.studies.kinds.audit.answers import ALL_QUESTIONS, Score, all_goals, in_points, scores, worst_score
from spiaggia.studies.kinds.audit.habits import HABITS
from spiaggia.studies.kinds.audit.rule_use import RULES
from spiaggia.studies.kinds.audit.tables import Table

LABELS = four_verdicts.LABELS | {"skill": "Skill pays", "neighbours": "Fair neighbours", "exploit": "No exploit"}
_SHOWN = {
    "seats": "the best seat's win share less the worst's",
    "finish": "the rounds that lock up",
    "play": "the rounds that leave someone out, or else the longest wait",
    "length": "minutes a game",
    "skill": "the skill edge",
    "neighbours": "the neighbour gap",
    "exploit": "the best response",
}
FIGURES = {
    "skill_edge": "Skill edge",
    "neighbour_gap": "Neighbour gap",
    "best_response": "Best response",
    "adaptation_gain": "Gain from adapting",
}
_ROUGH = 0.01  # of win share: a figure that is known less well than this gets a question mark
_WIDTH = 64  # what is left of 80 columns beside the labels
_NARROWEST = 16  # a column, with its gap


def _answer_cell(worst: Score | None) -> str:
    return Marked(worst.answer.good, worst.figure) if worst else ""


def _range_cell(estimates: Sequence[Estimate]) -> str:
    """The lowest and the highest value, or one figure if they look the same."""
    if not estimates:
        return ""
    values = [one.value for one in estimates]
    figures = " to ".join(dict.fromkeys((in_points(min(values)), in_points(max(values)))))
    return f"? {figures} pp" if any(one.half_width > _ROUGH for one in estimates) else f"{figures} pp"


def _rows(columns: Sequence[Sequence[Table]], view: View) -> Iterator[list[str]]:
    scored = [[scores(table, view) for table in tables] for tables in columns]
    for question, label in LABELS.items():
        yield [label, *(_answer_cell(worst_score(question, column)) for column in scored)]
    gains = ([table.learning.gain for table in tables if table.learning] for tables in columns)
    yield ["Learning gains", *map(_range_cell, gains)]
    for name, habit in HABITS.items():
        worths = ([table.habits[name] for table in tables if name in table.habits] for tables in columns)
        yield [f"Heed {habit.label}", *map(_range_cell, worths)]
    yield ["Idle rules", *(str(len({use.rule for table in tables for use in table.idle_rules})) for tables in columns)]


def _card(title: str, header: Sequence[str], columns: Sequence[Sequence[Table]], view: View, note: str) -> Listing:
    rows = [row for row in _rows(columns, view) if any(row[1:])]
    if note and any(cell.startswith("?") for row in rows for cell in row[1:]):
        note = f"? marks an answer in doubt, or a figure that may be off by over 1 pp. {note}"
    return Listing(title, header, rows, note)


def by_players(title: str, tables: Sequence[Table], view: View, note: str = "") -> Listing:
    header = ["Players", *(str(table.players) for table in tables)]
    return _card(title, header, [[table] for table in tables], view, note)


def idle_words(tables: Sequence[Table]) -> str:
    """A sentence with a leading space, or nothing."""
    idle = dict.fromkeys(RULES[use.rule].label for table in tables for use in table.idle_rules)
    return f" Idle: {', '.join(idle)}." if idle else ""


def scorecard(by_rules: Mapping[str, Sequence[Table]], view: View) -> Listing:
    """One set of rules gets a column for each number of players. Several get one each, with their worst answers."""
    first, *others = by_rules.values()
    note = "Learning gains and Heed give the win share won by learning the rules, and by not ignoring that one thing."
    if not others:
        return by_players("Scorecard", first, view, note + idle_words(first))
    names = list(by_rules)
    if sum(max(len(name) + 2, _NARROWEST) for name in names) > _WIDTH:
        letters = [string.ascii_uppercase[n % 26] * (1 + n // 26) for n in range(len(names))]
        note += " " + "; ".join(f"{letter}: {name}" for letter, name in zip(letters, names, strict=True)) + "."
        names = letters
    which = "the worst answers " if len(first) > 1 else ""
    title = f"Scorecard: {which}with {numbers_in_words([table.players for table in first])} players"
    return _card(title, ["Rules", *names], list(by_rules.values()), view, note)


def intervals_listing(title: str, tables: Sequence[Table]) -> Listing:
    def row(label: str, estimates: Sequence[Estimate | None]) -> list[str]:
        return [label, *(interval(one, Unit.GAP) if one else "" for one in estimates)]

    uses = [{use.rule: use.share for use in table.played.rules} for table in tables]
    rows = [row(label, [table.figures.get(name) for table in tables]) for name, label in FIGURES.items()]
    rows += [row(f"Heed {habit.label}", [table.habits.get(name) for table in tables]) for name, habit in HABITS.items()]
    rows += [
        row(f"{rule.label.capitalize()}, % of {rule.of}", [its.get(name) for its in uses])
        for name, rule in RULES.items()
    ]
    header = ["Players", *(str(table.players) for table in tables)]
    return Listing(
        title, header, [one for one in rows if any(one[1:])], "In points of win share, where no unit is given."
    )


def metrics_listing(title: str, tables: Sequence[Table]) -> Listing:
    measured = [table.measured.metrics for table in tables]
    names = dict.fromkeys(name for its in reversed(measured) for name in its)  # the last table has the most seats
    rows = [
        [
            metric.title if metric.unit is Unit.PLAIN else f"{metric.title} ({metric.unit})",
            *(metric.interval(its[metric.name]) if metric.name in its else "" for its in measured),
        ]
        for metric in map(METRICS.__getitem__, names)
    ]
    return Listing(title, ["Players", *(str(table.players) for table in tables)], rows)


def goals_note(view: View) -> str:
    goals = all_goals(view)
    each = (
        f"{LABELS[name]} shows {_SHOWN[name]}. Goal: {goals[question][0].lower()}{goals[question][1:]}."
        for name, question in ALL_QUESTIONS.items()
    )
    return f"{four_verdicts.WHOLE_INTERVAL} {' '.join(each)}"
