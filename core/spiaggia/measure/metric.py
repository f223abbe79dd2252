"""What a metric declares, and finding one by name. `metrics.py` lists the metrics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.game.rules import SCORING, SETTINGS
from spiaggia.game.settings import choose_words
from spiaggia.measure.formulas import Counter, Formula
from spiaggia.stats import units
from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit
from spiaggia.typed_text import key_form

_MOST_SEATS = SETTINGS["players"].high


class Better(Enum):
    """Which way most designers want a metric to go."""

    LOWER = auto()
    HIGHER = auto()
    NEARER_ZERO = auto()
    NEITHER = auto()


class Topic(Enum):
    """The listing that shows a metric."""

    SEAT = auto()  # there is one for each seat, whose number takes the place of N in its name and label
    PLAY = auto()
    POINTS = auto()
    OWN = auto()  # a user's


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    meaning: str
    formula: Formula
    unit: Unit = Unit.PLAIN
    better: Better = Better.NEITHER
    topic: Topic = Topic.PLAY
    shown_at_zero: bool = True
    scoring: tuple[str, ...] = SCORING  # the settings that may move it even where they change no move
    in_points: bool = False  # if so, `better` holds only between variants that are scored alike
    counts: str = ""  # what its number counts, for sentences
    trend: str = ""  # a rise and a fall in plain words, as in "[more|fewer] games are tied"
    seat: int | None = None

    def of_seat(self, seat: int) -> Metric:
        name, label = (text.replace("N", str(seat)) for text in (self.name, self.label))
        return replace(self, name=name, label=label, seat=seat)

    @property
    def title(self) -> str:
        return f"{self.label} ({self.counts})" if self.counts else self.label

    @property
    def phrase(self) -> str:
        """The label, for use within a sentence."""
        return self.label if self.topic is Topic.OWN else self.label.lower()

    def trend_words(self, rises: bool) -> str:
        if not self.trend:
            return f"{self.phrase} {'rises' if rises else 'falls'}"
        return choose_words(self.trend, first=rises)

    @property
    def signed(self) -> bool:
        return self.better is Better.NEARER_ZERO

    def amount(self, estimate: Estimate) -> str:
        return units.amount(estimate, self.unit, signed=self.signed)

    def interval(self, estimate: Estimate) -> str:
        return units.interval(estimate, self.unit, signed=self.signed)

    def written(self, estimate: Estimate) -> str:
        return units.written(estimate, self.unit, signed=self.signed)

    def change(self, difference: Estimate) -> str:
        return units.written(difference, self.unit, signed=True)


class Metrics:
    """Iterates over the metrics as they are declared, and is indexed by their names in results."""

    def __init__(self, *declared: Metric) -> None:
        self._declared = declared
        seats = range(1, _MOST_SEATS + 1)
        by_seat = {m.name: [m.of_seat(seat) for seat in seats] for m in declared if m.topic is Topic.SEAT}
        self._seat_names = {name: [m.name for m in metrics] for name, metrics in by_seat.items()}
        self._by_name = {m.name: m for m in declared if m.name not in by_seat}
        self._by_name |= {m.name: m for metrics in by_seat.values() for m in metrics}
        counters = list(dict.fromkeys(counter for metric in declared for counter in metric.formula.counters))
        if len({counter.name for counter in counters}) < len(counters):
            raise ValueError("Two counters have one name.")
        self.counters: tuple[Counter, ...] = tuple(counters)

    def names_by_seat(self, metric: Metric) -> Sequence[str]:
        return self._seat_names[metric.name]

    def __iter__(self) -> Iterator[Metric]:
        return iter(self._declared)

    def __getitem__(self, name: str) -> Metric:
        """A name that is not declared belongs to a user's own metric."""
        if name in self._by_name:
            return self._by_name[name]
        return Metric(name, name, "Your own metric.", Formula((), lambda _: ()), topic=Topic.OWN)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def find(self, text: str, players: int = _MOST_SEATS, own: Iterable[str] = ()) -> Metric:
        """The metric that a user means."""
        names = [*own, *(name for name, metric in self._by_name.items() if (metric.seat or 0) <= players)]
        name = key_form(text)
        if name in names:
            return self[name]
        if name in self._by_name:
            raise InputError(f"{name} is about a seat that a game of {players} lacks. Choose seat 1 to {players}.")
        hint = did_you_mean(name[:60], names) or f" The metrics are: {', '.join(names)}."
        raise InputError(f"Unknown metric {quoted(text)}.{hint}")
