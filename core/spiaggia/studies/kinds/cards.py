"""cards: what each card and figure does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from spiaggia.game.deck import Deck
from spiaggia.json_types import Json
from spiaggia.measure import bounds, extras
from spiaggia.measure.formulas import ROUNDS
from spiaggia.measure.measurements import Measurements
from spiaggia.measure.metrics import SCORES, STALEMATES
from spiaggia.options.options import Options
from spiaggia.present.blocks import CardFacts, Listing, Row, Rows, wide
from spiaggia.present.charts.kinds import WHISKERS, Chart, Intervals, Line
from spiaggia.stats.estimates import Confidence, Estimate, Floats, estimates_json, ratio
from spiaggia.stats.tally import GAMES, Tally
from spiaggia.stats.units import Unit, amount, written
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import counted
from spiaggia.studies.common.kind import Plan, Spec, StudyKind
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.comparison.charts import points_chart
from spiaggia.studies.comparison.measured import coverage_notes
from spiaggia.variants.rivals import BASELINE
from spiaggia.variants.variant import Variant


@dataclass(frozen=True)
class CardsSpec(Spec):
    variant: Variant

    @classmethod
    def read(cls, options: Options) -> CardsSpec:
        return cls(options.baseline().variant(BASELINE))

    def plan(self, seed: int) -> Plan:
        return Plan((GameSet(self.variant, seed, extras=extras.Extras.CARDS),))


@dataclass(frozen=True)
class Effects:
    """What a card or a figure does. A figure that is in no card's centre has only `blocks`."""

    captured: Estimate | None
    blocks: Estimate
    opening_effect: Estimate | None

    @property
    def by_name(self) -> dict[str, Estimate | None]:
        return {"captured": self.captured, "blocks": self.blocks, "opening_effect": self.opening_effect}


class _Estimator:
    def __init__(self, tally: Tally, variant: Variant, confidence: Confidence) -> None:
        self.tally, self.variant, self.confidence = tally, variant, confidence
        self.rounds = tally[ROUNDS.name] if ROUNDS.applies(variant) else tally[GAMES] * variant.rules.rounds

    def _share(self, top: Floats, bottom: Floats) -> Estimate:
        """The interval allows for how few games the share may rest on, as with stalemates."""
        measure = ratio(top, bottom, self.tally.games, 1, is_share=True)
        fewest_games = -int(-bottom.sum() // self.variant.rules.rounds)
        return self.confidence.estimate(replace(measure, games=min(measure.games, fewest_games)))

    def _opening_effect(self, held: Floats, scored: Floats) -> Estimate:
        rules, games = self.variant.rules, self.tally.games
        most, scores = bounds.highest_score(self.variant) / rules.rounds, self.tally[SCORES.name].sum(axis=0)
        least = bounds.lowest_score(self.variant) / rules.rounds
        without = ratio(scores - scored, self.rounds * rules.players - held, games, most, least=least)
        return self.confidence.estimate(ratio(scored, held, min(games, int(held.sum())), most, least=least) - without)

    def cards(self) -> Iterator[Effects]:
        counters = (extras.CARD_CAPTURED, extras.CARD_BLOCKS, extras.CARD_HELD, extras.CARD_HELD_SCORE)
        for captured, blocks, held, scored in zip(*(self.tally[counter.name] for counter in counters), strict=True):
            blocking = self._share(blocks, self.tally[STALEMATES.name])
            yield Effects(self._share(captured, self.rounds), blocking, self._opening_effect(held, scored))

    def figures(self) -> Iterator[Effects]:
        deck, captured = self.variant.deck, self.tally[extras.CARD_CAPTURED.name]
        sums = (self.tally[c.name] for c in (extras.FIGURE_BLOCKS, extras.FIGURE_HELD, extras.FIGURE_HELD_SCORE))
        for figure, blocks, held, scored in zip(deck.figures, *sums, strict=True):
            blocking = self._share(blocks, self.tally[STALEMATES.name])
            if own := [number for number, card in enumerate(deck.cards) if card.centre == figure]:
                taken = self._share(captured[own].sum(axis=0), self.rounds * len(own))
                yield Effects(taken, blocking, self._opening_effect(held, scored))
            else:
                yield Effects(None, blocking, None)


_Pick = Callable[[Effects], Estimate | None]


@dataclass(frozen=True)
class CardsResult(Result):
    deck: Deck
    metrics: Mapping[str, Estimate]
    coverage: Mapping[str, int]
    stalemates: int
    cards: tuple[Effects, ...]
    figures: Mapping[str, Effects]
    together: tuple[Effects, ...]  # the cards again, with intervals that hold for all at once, to name the extremes

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        if not reader.has_games(0):
            return NoResult()
        variant, tally = reader.manifest.first_variant, reader.tally(0)
        measured = Measurements(tally, variant, view.seconds_per_move)
        estimator = _Estimator(tally, variant, Confidence())
        return cls(
            games=tally.games,
            deck=variant.deck,
            metrics=measured.estimates(Confidence()),
            coverage=measured.coverage,
            stalemates=int(tally[STALEMATES.name].sum()),
            cards=tuple(estimator.cards()),
            together=tuple(_Estimator(tally, variant, Confidence(len(variant.deck.cards))).cards()),
            figures=dict(zip(variant.deck.figures, estimator.figures(), strict=True)),
        )

    def _name(self, number: int) -> str:
        return f"{self.deck.cards[number].series} {self.deck.cards[number].centre}".strip()

    def _about(self, figure: str) -> Row:
        centres, corners = self.deck.uses(figure)
        return {"figure": figure, "joker": figure in self.deck.jokers, "centres": centres, "corners": corners}

    def to_json(self) -> Json:
        faces = zip(self.deck.to_dict()["cards"], self.cards, strict=True)
        return {
            "metrics": estimates_json(self.metrics),
            "coverage": dict(self.coverage),
            "stalemates": self.stalemates,
            "cards": [{"card": n, **face, **estimates_json(its.by_name)} for n, (face, its) in enumerate(faces)],
            "figures": [{**self._about(name), **estimates_json(its.by_name)} for name, its in self.figures.items()],
        }

    def _extreme(self, pick: _Pick, unit: Unit, side: int) -> str:
        estimates = {number: found for number, effects in enumerate(self.together) if (found := pick(effects))}
        number = max(estimates, key=lambda number: side * estimates[number].value)
        picked = estimates[number]
        level = sum(other.low <= picked.high and picked.low <= other.high for other in estimates.values()) - 1
        words = f"card {number} ({self._name(number)}) at {written(picked, unit, signed=unit is Unit.PLAIN)}"
        return f"{words}, not told apart from {counted(level, 'other')}" if level else words

    def findings(self) -> Iterator[str]:
        best, worst = (self._extreme(lambda its: its.opening_effect, Unit.PLAIN, side) for side in (1, -1))
        yield f"In the opening hand, the best card seen for the round's points is {best}; and the worst is {worst}."
        most, least = (self._extreme(lambda its: its.captured, Unit.SHARE, side) for side in (1, -1))
        yield f"Captured in most rounds is {most}; and in fewest, {least}."
        if self.stalemates:
            blocker = self._extreme(lambda its: its.blocks, Unit.SHARE, 1)
            yield f"On the table in most stalemates is {blocker}."
        else:
            yield "No round ended in a stalemate, so no card blocked one."

    def notes(self) -> Iterator[str]:
        return coverage_notes([self.coverage])

    def _cells(self, effects: Effects, write: Callable[..., str] = written) -> dict[str, str]:
        return {
            "Captured": write(effects.captured, Unit.SHARE) if effects.captured else "",
            "Blocks": write(effects.blocks, Unit.SHARE) if self.stalemates else "",
            "Opening": write(effects.opening_effect, signed=True) if effects.opening_effect else "",
        }

    def listings(self) -> Iterator[Listing]:
        columns = ("Captured", "Blocks", "Opening effect")
        rows = [(name, str(self.deck.uses(name)[1]), *self._cells(its).values()) for name, its in self.figures.items()]
        note = (
            "Blocks: the share of stalemates with the figure on a free corner. The other two are for cards with this "
            "centre."
        )
        yield Listing("Figures", ("Figure", "Corners", *columns), rows, note)
        rows = [(str(number), self._name(number), *self._cells(its).values()) for number, its in enumerate(self.cards)]
        note = (
            "Captured: share of rounds. Blocks: share of stalemates with the card on the table. Opening effect: the "
            "round's score with the card in the opening hand, minus without. Brackets hold 95% intervals, one at a "
            "time."
        )
        yield Listing("Cards", ("Card", "Name", *columns), rows, note)

    def card_facts(self) -> CardFacts:
        note = (
            "Opening: points in the round with the card in the opening hand, minus without. Captured: share of rounds. "
            "Blocks: share of stalemates with the card on the table. The table of cards has the intervals."
        )
        cells = (self._cells(effects, amount) for effects in self.cards)
        return CardFacts(note, [{name: text for name, text in its.items() if text} for its in cells])

    def _chart(self, title: str, axis: str, unit: Unit, pick: _Pick) -> Chart:
        rows = [
            (f"{figure} ★" if figure in self.deck.jokers else figure, estimate)
            for figure, effects in self.figures.items()
            if (estimate := pick(effects))
        ]
        return Intervals(
            title=title,
            caption=f"{WHISKERS} A star marks a joker.",
            rows=sorted(rows, key=lambda row: -row[1].value),
            axis=axis,
            unit=unit,
            signed=unit is Unit.PLAIN,
            bars=unit is Unit.SHARE,
            line=Line(0) if unit is Unit.PLAIN else None,
        )

    def charts(self) -> Iterator[Chart]:
        axis = "Points in the round, with it minus without"
        yield self._chart("Worth of a figure in the opening hand", axis, Unit.PLAIN, lambda its: its.opening_effect)
        title = "How often a figure's cards are captured"
        yield self._chart(title, "Share of rounds (%)", Unit.SHARE, lambda its: its.captured)
        if self.stalemates:
            title = "Figures left open on a locked table"
            yield self._chart(title, "Share of stalemates (%)", Unit.SHARE, lambda its: its.blocks)
        yield points_chart(self.metrics)

    def summary_rows(self) -> Iterator[Row]:
        yield from estimate_rows("variant", BASELINE, self.metrics)
        for number, effects in enumerate(self.cards):
            yield from estimate_rows("card", str(number), effects.by_name)
        for figure, effects in self.figures.items():
            yield from estimate_rows("figure", figure, effects.by_name)

    def exports(self) -> Mapping[str, Rows]:
        return {
            "cards": lambda: (
                {**face, **wide(its.by_name)} for face, its in zip(card_rows(self.deck), self.cards, strict=True)
            ),
            "figures": lambda: ({**self._about(name), **wide(its.by_name)} for name, its in self.figures.items()),
        }


def card_rows(deck: Deck) -> Iterator[Row]:
    for number, card in enumerate(deck.cards):
        corners = {f"corner{corner}": figure or None for corner, figure in enumerate(card.corners, 1)}
        yield {
            "card": number,
            "series": card.series or None,
            "centre": card.centre,
            **corners,
            "photo": card.photo or None,
            **({"points": card.points} if deck.has_own_points else {}),
            **({"tags": " ".join(card.tags) or None} if deck.tags else {}),
        }


KIND = StudyKind(
    name="cards",
    title="What each card does",
    purpose=lambda manifest: "A study of each card under",
    read_spec=CardsSpec.read,
    read_result=CardsResult.read,
    games=200_000,
    slow_games=1000,
)
