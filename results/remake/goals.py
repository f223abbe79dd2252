"""The goals, put to each edition, each change, each drawn deck and each line-up of players."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from results.remake.lookups import EDITIONS
from results.remake.playing import FAMILY_PLAYERS, play

from spiaggia.present.markdown import listing_markdown
from spiaggia.store.manifest import View
from spiaggia.studies.common.probes import all_played_by
from spiaggia.studies.comparison.line_ups import LINE_UPS
from spiaggia.studies.comparison.measured import measure_variants
from spiaggia.studies.comparison.neighbours import read_line_up_neighbours
from spiaggia.studies.comparison.spec import Design
from spiaggia.studies.kinds.audit.answers import played_scores, worst_score
from spiaggia.studies.kinds.audit.result import AuditResult
from spiaggia.studies.kinds.audit.scorecard import LABELS, scorecard
from spiaggia.studies.kinds.audit.tables import Played, Table

GOALS = {goal: LABELS[goal] for goal in ("seats", "finish", "play", "length", "neighbours")}
_WORDS = {True: "yes", False: "**no**", None: "unclear"}


def _row(name: str, cases: Iterable[Played]) -> list[str]:
    """Each goal's worst answer, with its figure."""
    found = [played_scores(played, View()) for played in cases]
    worst = (worst_score(goal, found) for goal in GOALS)
    return [name, *(f"{_WORDS[score.answer.good]}, {score.figure}" if score else "" for score in worst)]


def _by_rules(study: str, baseline: str) -> dict[str, list[Table]]:
    """An audit's tables by the name of their rules, with this name for the baseline."""
    result = play(study)._opened.summary().result
    assert isinstance(result, AuditResult)
    return {name.replace("baseline", baseline): tables for name, tables in result.by_rules.items()}


def _played(study: str, blocks: Sequence[int]) -> list[Played]:
    return [Played(one, None, None, ()) for one in measure_variants(play(study)._opened.reader, View(), blocks)]


def editions_scorecard() -> str:
    return listing_markdown(scorecard(_by_rules("editions", "printed"), View()))


def adapted_rows() -> Iterator[list[str]]:
    for name, tables in _by_rules("adapted", "second-edition").items():
        yield _row(f"{name}, at first", (table.before for table in tables if table.before))
        yield _row(f"{name}, once learnt", (table.played for table in tables))


def change_rows() -> Iterator[list[str]]:
    _, *changed = _by_rules("each-change", "family").items()
    for name, tables in changed:
        yield _row(name, (table.played for table in tables))


def deck_rows() -> Iterator[list[str]]:
    decks = Design.of(play("decks")._opened.reader.manifest).families
    found = [played for block in range(1, len(decks) + 1) for played in _played("decks", [block])]
    for rules in EDITIONS:
        yield _row(f"{rules}: drawn decks", (one for one in found if f"rules={rules}," in one.measured.name))


def line_up_rows() -> Iterator[list[str]]:
    for name in LINE_UPS:
        cases = []
        for study in (f"tables-{players}" for players in FAMILY_PLAYERS):
            reader = play(study)._opened.reader
            (played,) = _played(study, Design.of(reader.manifest).line_ups[name])
            gaps = {one.line_up: one.neighbours for one in read_line_up_neighbours(reader, ["baseline"])}
            variant = played.measured.variant  # its seatings are pooled, so every seat has had the same players
            pooled = replace(played.measured, variant=all_played_by(variant, variant.bots[0]))
            cases.append(Played(pooled, None, gaps.get(name), ()))
        yield _row(f"family: {name}", cases)
