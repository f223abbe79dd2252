"""--adapt: how much a variant's players gained by learning it, and which conclusions that changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from spiaggia.json_types import Json
from spiaggia.measure.metric import Better
from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Row
from spiaggia.stats.estimates import Estimate, estimates_json
from spiaggia.stats.units import Unit, written
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.probes import Places
from spiaggia.studies.common.result import estimate_rows
from spiaggia.studies.comparison.findings import named_changes
from spiaggia.studies.comparison.measured import MeasuredVariant, measure_variants
from spiaggia.studies.comparison.spec import Design, confidences
from spiaggia.studies.comparison.verdicts import QUESTIONS, Answer, verdicts, verdicts_json
from spiaggia.studies.training.adapting import GAIN, adapting_name, weights_file
from spiaggia.studies.training.coach import Lesson, learning_sides
from spiaggia.studies.training.ways import ways, ways_in_words

_MOST_CHANGES = 3  # of the differences from the baseline, in one finding


@dataclass(frozen=True)
class Learning:
    """What training found for a variant, and the win share that it gains one side among players who lack it."""

    training: str
    lesson: Lesson
    gain: Estimate

    @classmethod
    def read(cls, reader: StudyReader, number: int) -> Learning | None:
        manifest, training = reader.manifest, adapting_name(number)
        variant = manifest.game_sets[number].variant
        lesson, places = Lesson.stored(manifest, training), Places.read(reader, variant.name, GAIN)
        if not lesson or not places:
            return None
        # The probe also seats the sides that cannot learn, which gain exactly nothing.
        scale = variant.rules.sides / len(learning_sides(variant))
        edge = confidences(manifest).single.estimate(places.edge)
        return cls(training, lesson, Estimate(*(min(max(scale * end, -1), 1) for end in edge)))

    @property
    def words(self) -> str:
        how = ways_in_words(self.lesson) if self.gain.direction > 0 else ""
        return f"{self.gain_words}, and has learnt to: {how}" if how else self.gain_words

    @property
    def gain_words(self) -> str:
        gain = written(self.gain, Unit.GAP, signed=True)
        if self.gain.direction > 0:
            return f"one who has adapted gains {gain} of win share among those who have not"
        told = f"one who has adapted gets {gain} of win share among those who have not"
        if self.gain.direction:
            return f"adapting failed: {told}, so the figures of adapted players are not those of better ones"
        return f"adapting brings no clear gain: {told}"

    def to_json(self) -> Json:
        return {
            "gain": self.gain.to_json(),
            "learnt": ways(self.lesson),
            "weights": asdict(self.lesson.weights),
            "file": weights_file(self.training),
            "training_games": self.lesson.games,
        }


def changed_answers(
    questions: Mapping[str, str], before: Mapping[str, Answer], after: Mapping[str, Answer]
) -> Iterator[str]:
    """An answer that the games cannot give, before or after, is no change."""
    for name, question in questions.items():
        if name in before and name in after and {before[name].good, after[name].good} == {True, False}:
            was, now = ("met", "misses") if before[name].good else ("missed", "meets")
            yield f"“{question}” {was} its goal ({before[name].short}), and now {now} it ({after[name].short})"


def _claim(name: str, measured: MeasuredVariant) -> int:
    """1 for a clear rise from the baseline, -1 for a clear fall, and otherwise 0."""
    return measured.differences[name].direction if name in measured.clear else 0


def changed_differences(before: Sequence[MeasuredVariant], after: Sequence[MeasuredVariant]) -> list[str]:
    """`before` and `after` each hold a baseline and a variant. A change counts only if its intervals do not overlap."""
    found = []
    for name in dict.fromkeys((*named_changes(before[1], before[0]), *named_changes(after[1], after[0]))):
        metric, was, now = METRICS[name], before[1].differences.get(name), after[1].differences.get(name)
        if not was or not now or metric.better is Better.NEITHER:
            continue
        if _claim(name, before[1]) != _claim(name, after[1]) and was.is_apart_from(now):
            found.append(f"the change in {metric.phrase} was {metric.change(was)}, and is now {metric.change(now)}")
    return found[:_MOST_CHANGES]


def conclusions_words(changes: Sequence[str]) -> str:
    return f"Conclusions that changed: {'; '.join(changes)}." if changes else "No conclusion clearly changed."


@dataclass(frozen=True)
class Adaptation:
    learning: Learning
    before: MeasuredVariant  # the same deals, played by the bots as they were given
    changes: Sequence[str]

    def sentence(self, name: str | None, *, in_full: bool) -> str:
        words = self.learning.words if in_full else self.learning.gain_words
        words = f"Under {name}, {words}" if name else words[0].upper() + words[1:]
        return f"{words}. {conclusions_words(self.changes)}"

    def to_json(self, view: View) -> Json:
        before = {
            "bots": [bot.name for bot in self.before.variant.bots],
            "metrics": estimates_json(self.before.metrics),
            "differences": estimates_json(self.before.differences),
            **verdicts_json(self.before, view),
        }
        return self.learning.to_json() | {"changed": list(self.changes), "before": before}

    def summary_rows(self, name: str) -> Iterator[Row]:
        yield from estimate_rows("variant", name, {"adaptation_gain": self.learning.gain})
        yield from estimate_rows("before_adapting", name, self.before.metrics)


def read_adaptations(reader: StudyReader, view: View, variants: Sequence[MeasuredVariant]) -> dict[str, Adaptation]:
    """By variant. An unfinished study has none until every variant has games both before and after."""
    design = Design.of(reader.manifest)
    befores = measure_variants(reader, view, [design.unadapted]) if design.unadapted else ()
    if not len(befores) == len(variants) == design.variants:
        return {}
    found = {}
    for number, (before, after) in enumerate(zip(befores, variants, strict=True)):
        changes = list(changed_answers(QUESTIONS, verdicts(before, view), verdicts(after, view)))
        changes += changed_differences((befores[0], before), (variants[0], after)) if number else []
        if learning := Learning.read(reader, number):
            found[after.name] = Adaptation(learning, before, changes)
    return found
