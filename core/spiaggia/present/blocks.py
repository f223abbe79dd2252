"""What a result has to say, apart from how it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

from spiaggia.present.charts.kinds import Chart
from spiaggia.stats.estimates import Estimate

Cell: TypeAlias = str | int | float | bool | None
Row: TypeAlias = Mapping[str, Cell]  # of a table to export
Rows: TypeAlias = Callable[[], Iterable[Row]]
MOST_BRIEF_ROWS = 64  # of a listing, in the terminal without --all and in a notebook


class Advised(str):
    """A statement, then what to type about it. A report shows the statement, and keeps the advice for its appendix."""

    statement: str
    advice: str

    def __new__(cls, statement: str, advice: str = "") -> Self:
        text = super().__new__(cls, f"{statement} {advice}".strip())
        text.statement, text.advice = statement, advice
        return text

    @classmethod
    def of(cls, text: str) -> Advised:
        """Plain text becomes a statement with no advice."""
        return text if isinstance(text, Advised) else cls(text)


class Marked(str):
    """A cell that says whether a goal is met, and then gives the figure that decides it."""

    good: bool | None  # None where the games cannot tell

    def __new__(cls, good: bool | None, figure: str = "") -> Self:
        word = {True: "yes", False: "NO", None: "?"}[good]
        text = super().__new__(cls, f"{word} {figure}")
        text.good = good
        return text


class Bars(NamedTuple):
    """A win share for each row of a listing, to be drawn against the fair share."""

    shares: Sequence[Estimate]
    fair_share: float


@dataclass(frozen=True)
class Listing:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    bars: Bars | None = None
    subheader: Sequence[str] = ()  # a second line of the header, to say what each column's figures are
    fine_print: str = ""  # a further note, which a brief leaves out


@dataclass(frozen=True)
class CardFacts:
    """What to write under each card of the deck."""

    note: str
    by_card: Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Brief:
    """As much of a page as a reader takes in at a glance. The terminal prints it, and a report opens with it."""

    heading: str
    findings: Sequence[str | Listing]  # a listing holds the figures for the sentence before it
    listings: Sequence[Listing]
    notes: Sequence[str]


@dataclass(frozen=True)
class Page:
    """All that a result has to say. The warnings, the scorecard and the whereabouts go with its brief too."""

    title: str
    heading: str  # what was played, in one line
    warnings: Sequence[str]
    findings: Sequence[str]
    charts: Sequence[Chart]
    listings: Sequence[Listing]
    notes: Sequence[str]
    command: str
    whereabouts: Sequence[str]  # where the results are, and how to use them; for the terminal alone
    brief: Brief
    card_facts: CardFacts | None = None
    caveats: Sequence[str] = ()  # the notes that a report puts beside the findings
    scorecard: Listing | None = None  # to be shown before the findings


def ends(estimate: Estimate) -> Row:
    return {end: float(number) for end, number in estimate._asdict().items()}


def wide(estimates: Mapping[str, Estimate | None]) -> Row:
    """Three columns for each estimate: X, X_low and X_high."""
    return {
        name + suffix: None if estimate is None else estimate[end]
        for name, estimate in estimates.items()
        for end, suffix in enumerate(("", "_low", "_high"))
    }
