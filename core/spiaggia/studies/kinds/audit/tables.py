"""The figures of each of an audit's tables, from its tallies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from spiaggia.stats.estimates import Estimate
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.probes import Places
from spiaggia.studies.comparison.adaptation import Learning
from spiaggia.studies.comparison.line_ups import one_among
from spiaggia.studies.comparison.measured import MeasuredVariant, measure_variants
from spiaggia.studies.comparison.neighbours import Neighbours
from spiaggia.studies.comparison.spec import Design, SetKey, confidences
from spiaggia.studies.kinds.audit.habits import HABITS, habit_question
from spiaggia.studies.kinds.audit.rule_use import RuleUse, rules_in_use
from spiaggia.studies.kinds.audit.spec import NEIGHBOUR, RESPONSE, SKILL, as_given, response_name
from spiaggia.studies.training.coach import Lesson


@dataclass(frozen=True)
class Played:
    """The figures that --adapt changes. One is None where it does not apply, or has no games yet."""

    measured: MeasuredVariant
    skill_edge: Estimate | None
    neighbours: Neighbours | None
    rules: Sequence[RuleUse]

    @property
    def figures(self) -> dict[str, Estimate]:
        found = {"skill_edge": self.skill_edge, "neighbour_gap": self.neighbours and self.neighbours.gap}
        return {name: estimate for name, estimate in found.items() if estimate}


@dataclass(frozen=True)
class Response:
    lesson: Lesson
    edge: Estimate


@dataclass(frozen=True)
class Table:
    name: str  # of its rules
    played: Played
    before: Played | None  # with --adapt, by the bots as they were given
    learning: Learning | None
    response: Response | None
    habits: Mapping[str, Estimate]

    @property
    def measured(self) -> MeasuredVariant:
        return self.played.measured

    @property
    def players(self) -> int:
        return self.measured.variant.rules.players

    @property
    def idle_rules(self) -> list[RuleUse]:
        return [use for use in self.played.rules if use.is_idle]

    @property
    def figures(self) -> dict[str, Estimate]:
        """The metrics that only an audit has."""
        found = self.played.figures
        if self.response:
            found["best_response"] = self.response.edge
        if self.learning:
            found["adaptation_gain"] = self.learning.gain
        return found


def _played(reader: StudyReader, measured: MeasuredVariant, number: int, of: str, *, is_before: bool) -> Played:
    """`number` is that of the game set, and `of` the name of the table."""
    confidence, questions = confidences(reader.manifest).single, (one_among(*SKILL), one_among(*NEIGHBOUR))
    skill, neighbour = (Places.read(reader, of, as_given(one) if is_before else one) for one in questions)
    return Played(
        measured,
        confidence.estimate(skill.edge) if skill else None,
        Neighbours.of(neighbour, *NEIGHBOUR, confidence) if neighbour else None,
        rules_in_use(reader.tally(number), measured.variant, confidence),
    )


def _habits(reader: StudyReader, of: str) -> Iterator[tuple[str, Estimate]]:
    for name in HABITS:
        if places := Places.read(reader, of, habit_question(name)):
            edge = confidences(reader.manifest).single.estimate(places.edge)
            # Negating a zero would give -0.0 in JSON.
            yield name, Estimate(0 - edge.value, 0 - edge.high, 0 - edge.low)


def _response(reader: StudyReader, number: int, of: str) -> Response | None:
    lesson, places = Lesson.stored(reader.manifest, response_name(number)), Places.read(reader, of, RESPONSE)
    return Response(lesson, confidences(reader.manifest).single.estimate(places.edge)) if lesson and places else None


def read_tables(reader: StudyReader, view: View) -> Iterator[Table]:
    """An unfinished audit has the numbers of players with which every set of rules has games."""
    design, names = Design.of(reader.manifest), reader.manifest.design["names"]
    for block in range(len(reader.manifest.design["players"])):
        variants = measure_variants(reader, view, [block])
        befores = measure_variants(reader, view, [design.unadapted + block]) if design.unadapted else ()
        for place, measured in enumerate(variants if len(variants) == len(names) else ()):
            number, of, before = design.number(SetKey(block, place)), measured.name, None
            if len(befores) == len(names):
                before_set = design.number(SetKey(design.unadapted + block, place))
                before = _played(reader, befores[place], before_set, of, is_before=True)
            yield Table(
                names[place],
                _played(reader, measured, number, of, is_before=False),
                before,
                Learning.read(reader, number),
                _response(reader, number, of),
                dict(_habits(reader, of)),
            )
