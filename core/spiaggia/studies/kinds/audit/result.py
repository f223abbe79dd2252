"""What an audit found, as JSON, findings, listings, charts and rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace

from spiaggia.json_types import Json
from spiaggia.present.blocks import Advised, Listing, Row, Rows, wide
from spiaggia.present.charts.kinds import WHISKERS, Chart, Intervals, Line, Strips
from spiaggia.stats.estimates import Estimate, estimates_json
from spiaggia.stats.units import Unit
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.comparison.charts import MOST_ROWS
from spiaggia.studies.comparison.together import comparison_charts
from spiaggia.studies.comparison.verdicts import QUESTIONS
from spiaggia.studies.kinds.audit.answers import (
    EXPLOIT,
    NEIGHBOUR_GAP,
    SKILL_PAYS,
    Score,
    changed_conclusions,
    played_scores,
    scores,
)
from spiaggia.studies.kinds.audit.findings import (
    adapting_brief,
    goals_sentence,
    rules_changes,
    rules_findings,
    usual_table,
)
from spiaggia.studies.kinds.audit.habits import HABITS
from spiaggia.studies.kinds.audit.scorecard import (
    FIGURES,
    by_players,
    goals_note,
    idle_words,
    intervals_listing,
    metrics_listing,
    scorecard,
)
from spiaggia.studies.kinds.audit.tables import Played, Table, read_tables
from spiaggia.studies.training.ways import ways
from spiaggia.variants.blind_bots import blind_findings
from spiaggia.variants.variant import Variant

_CHARTS = {
    "skill_edge": (SKILL_PAYS, "What one sharp player wins beyond a fair share, among casual ones."),
    "neighbour_gap": (NEIGHBOUR_GAP, "With one child among casual players: their best place less their worst."),
    "best_response": (EXPLOIT, "What the best bot that training found wins beyond a fair share, among adapted ones."),
}


def _answers_json(found: Mapping[str, Score]) -> Json:
    answers = {name: score.answer.to_json() for name, score in found.items()}
    return {"verdicts": {name: answers.pop(name) for name in QUESTIONS}, "answers": answers}


def _metrics(played: Played) -> dict[str, Estimate]:
    return {**played.measured.metrics, **played.figures}


def _estimates(table: Table) -> dict[str, Estimate]:
    habits = {f"habit_{name}": worth for name, worth in table.habits.items()}
    uses = {f"use_of_{use.rule}": use.share for use in table.played.rules}
    return {**table.figures, **habits, **uses, **table.measured.metrics}


def _blind(tables: Iterable[Table]) -> Iterable[str]:
    return blind_findings(table.measured.variant for table in tables).values()


@dataclass(frozen=True)
class AuditResult(Result):
    view: View
    by_rules: Mapping[str, list[Table]]  # the baseline first; each by number of players
    skipped: Mapping[int, str]

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        tables, design = list(read_tables(reader, view)), reader.manifest.design
        if not tables:
            return NoResult(("variants",))
        by_rules = {name: [table for table in tables if table.name == name] for name in design["names"]}
        return cls(tables[0].measured.games, view, by_rules, dict(design["skipped"]))

    @property
    def _baselines(self) -> list[Table]:
        return next(iter(self.by_rules.values()))

    @property
    def _tables(self) -> list[Table]:
        return [table for tables in self.by_rules.values() for table in tables]

    def _titled(self, title: str, name: str) -> str:
        return f"{title}: {name}" if len(self.by_rules) > 1 else title

    def _table_json(self, table: Table, baseline: Table) -> Json:
        found = table.measured.to_json(baseline.measured.variant) | _answers_json(scores(table, self.view))
        found |= {
            "name": table.name,
            "variant": table.measured.name,
            "metrics": estimates_json({**table.measured.metrics, **table.figures}),
            "habits": estimates_json(table.habits),
            "idle_rules": [use.to_json() for use in table.idle_rules],
            "rule_use": estimates_json({use.rule: use.share for use in table.played.rules}),
            "neighbours": table.played.neighbours and table.played.neighbours.to_json(),
            "response": table.response
            and {"way": ways(table.response.lesson), "weights": asdict(table.response.lesson.weights)},
            "adaptation": table.learning and table.learning.to_json(),
        }
        if table.learning and (before := table.before):
            answers = _answers_json(played_scores(before, self.view))
            found["adaptation"] |= {
                "changed": changed_conclusions(table, baseline, self.view),
                "before": {"metrics": estimates_json(_metrics(before)), **answers},
            }
        return found

    def to_json(self) -> Json:
        pairs = (pair for tables in self.by_rules.values() for pair in zip(tables, self._baselines, strict=True))
        return {
            "variants": [self._table_json(*pair) for pair in pairs],
            "skipped": [{"players": players, "reason": reason} for players, reason in self.skipped.items()],
            "goals": goals_note(self.view),
        }

    def scorecard(self) -> Listing:
        return replace(scorecard(self.by_rules, self.view), fine_print=goals_note(self.view))

    def scored_rules(self) -> Iterator[Variant]:
        """A set's name gets its number of players if some setting, such as a preset's rounds, depends on that."""
        for name, tables in self.by_rules.items():
            usual = usual_table(tables).measured.variant
            differing = {key for one in tables for key in one.measured.variant.rules.differences(usual.rules)}
            yield replace(
                usual, name=name if differing <= {"players"} else f"{name}, with {usual.rules.players} players"
            )

    def _about(self, name: str, *texts: str) -> Iterator[str]:
        """With several sets of rules, begin each finding with the name of the set that it is about."""
        for told in map(Advised.of, texts):
            yield Advised(f"{name}. {told.statement}", told.advice) if len(self.by_rules) > 1 else told

    def findings(self) -> Iterator[str]:
        for name, tables in self.by_rules.items():
            yield from self._about(name, *_blind(tables), *rules_findings(tables, self._baselines, self.view))

    def brief_findings(self) -> Iterator[str | Listing]:
        for name, tables in self.by_rules.items():
            if len(self.by_rules) > 1:
                yield goals_sentence(name, tables, self.view) + idle_words(tables)
            else:  # the scorecard names its idle rules
                yield goals_sentence("The game", tables, self.view)
            if tables is not self._baselines:
                yield from rules_changes(tables, self._baselines, self.view, len(self.by_rules) - 1)
            yield from self._about(name, *_blind(tables), *adapting_brief(tables, self._baselines, self.view))

    def blind_findings(self, variants: Iterable[Variant]) -> Iterable[str]:
        return ()

    def brief_listings(self) -> Iterable[Listing]:
        return ()

    def listings(self) -> Iterator[Listing]:
        for name, tables in self.by_rules.items():
            if len(self.by_rules) > 1 and len(tables) > 1:
                yield by_players(self._titled("Scorecard", name), tables, self.view)
            yield intervals_listing(self._titled("95% intervals", name), tables)
            yield metrics_listing(self._titled("95% intervals of every metric", name), tables)

    def charts(self) -> Iterator[Chart]:
        for metric, (goal, caption) in _CHARTS.items():
            rows = [
                (table.measured.name if len(self.by_rules) > 1 else f"{table.players} players", table.figures[metric])
                for table in self._tables
                if metric in table.figures
            ]
            if rows:
                yield Intervals(
                    title=FIGURES[metric],
                    caption=f"{caption} {WHISKERS}",
                    rows=rows[: 2 * MOST_ROWS],
                    axis="Points of win share",
                    unit=Unit.GAP,
                    line=Line(goal, "goal"),
                )
        for name, tables in self.by_rules.items():
            if complete := [table for table in tables if len(table.habits) == len(HABITS)]:
                yield Strips(
                    title=self._titled("What habits are worth", name),
                    caption="What one player loses by ignoring it. A dot for each number of players, the fewest at the "
                    "top. Its line is a 95% interval.",
                    groups={habit.label: [one.habits[key] for one in complete] for key, habit in HABITS.items()},
                    axis="Points of win share",
                    unit=Unit.GAP,
                    line=Line(0, "nothing"),
                )
        if len(self.by_rules) > 1:
            usual = list(map(usual_table, self.by_rules.values()))
            named = [replace(one.measured, variant=replace(one.measured.variant, name=one.name)) for one in usual]
            yield from comparison_charts(named, self.view, f", with {usual[0].players} players")

    def notes(self) -> Iterator[str]:
        yield from (f"Left out with {players} players: {reason}" for players, reason in self.skipped.items())

    def summary_rows(self) -> Iterator[Row]:
        for tables in self.by_rules.values():
            for table, baseline in zip(tables, self._baselines, strict=True):
                name, differences = table.measured.name, table.measured.differences
                yield from estimate_rows("variant", name, _estimates(table))
                yield from estimate_rows("difference", name, differences, against=baseline.measured.name)
                yield from estimate_rows("before_adapting", name, _metrics(table.before) if table.before else {})

    def _variant_rows(self) -> Iterator[Row]:
        tables = sorted(self._tables, key=lambda table: -table.players)
        columns = dict.fromkeys(name for table in tables for name in _estimates(table))
        for table in self._tables:
            estimates, idle = _estimates(table), ",".join(use.rule for use in table.idle_rules)
            about: Row = {"variant": table.measured.name, "rules": table.name, "players": table.players}
            yield {
                **about,
                "games": table.measured.games,
                "idle_rules": idle,
                **wide({name: estimates.get(name) for name in columns}),
            }

    def exports(self) -> Mapping[str, Rows]:
        return {"variants": self._variant_rows}
