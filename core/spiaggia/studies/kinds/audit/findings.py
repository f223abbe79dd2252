"""An audit's findings for one set of rules: a sentence for each question, over all its numbers of players."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from spiaggia.present.blocks import Advised, Listing
from spiaggia.stats.units import Unit, written
from spiaggia.store.manifest import View
from spiaggia.story.phrases import joined, numbers_in_words
from spiaggia.studies.comparison.adaptation import conclusions_words
from spiaggia.studies.comparison.gist import Gist, rows_each
from spiaggia.studies.kinds.audit.answers import ALL_QUESTIONS, Score, changed_conclusions, scores
from spiaggia.studies.kinds.audit.habits import HABITS
from spiaggia.studies.kinds.audit.rule_use import RULES
from spiaggia.studies.kinds.audit.tables import Table

_USUAL_PLAYERS = 4
_MISSED = {
    "seats": "the seats are unfair",
    "finish": "rounds lock up",
    "play": "players are left out or wait long",
    "length": "games are too long",
    "skill": "skill hardly pays",
    "neighbours": "it matters whom you sit after",
    "exploit": "one way of playing beats the rest",
}


def usual_table(tables: Sequence[Table]) -> Table:
    """The table nearest to four players, for a finding that quotes only one."""
    return min(tables, key=lambda table: abs(table.players - _USUAL_PLAYERS))


def _with(tables: Sequence[Table]) -> str:
    return f"with {numbers_in_words([table.players for table in tables])} players"


def _answered(
    question: str, tables: Sequence[Table], scored: Sequence[Mapping[str, Score]]
) -> list[tuple[Table, Score]]:
    """The tables that have an answer to the question, each with its answer."""
    return [(table, its[question]) for table, its in zip(tables, scored, strict=True) if question in its]


def _answer(question: str, tables: Sequence[Table], scored: Sequence[Mapping[str, Score]]) -> Iterator[str]:
    """The worst table's answer in full, and then which tables meet the goal."""
    answered = _answered(question, tables, scored)
    if not answered:
        return
    table, worst = max(answered, key=lambda pair: pair[1].rank)
    text = Advised.of(worst.answer.text)
    if len(tables) == 1:
        yield text
        return
    outcomes = {"met": True, "missed": False, "in doubt": None}
    groups = {word: [one for one, score in answered if score.answer.good is good] for word, good in outcomes.items()}
    summing_up = ", and ".join(f"{word} {_with(its)}" for word, its in groups.items() if its)
    lead, told = "Even in" if worst.answer.good else "In", text.statement[0].lower() + text.statement[1:]
    yield Advised(
        f"{lead} the worst case, {_with([table])}, {told} The goal is {summing_up}.",
        text.advice,
    )


def _habits(table: Table) -> str:
    ranked = sorted(table.habits.items(), key=lambda pair: -pair[1].value)
    told = f"What habits are worth to an adapted player, {_with([table])}."
    for direction, lead in ((1, "One who ignores these loses"), (-1, "These are better ignored")):
        worths = (
            f"{HABITS[name].phrase} {written(one, Unit.GAP)}" for name, one in ranked if one.direction == direction
        )
        told += f" {lead}: {listed}." if (listed := "; ".join(worths)) else ""
    unclear = "; ".join(HABITS[name].phrase for name, worth in ranked if not worth.direction)
    return f"{told} These make no clear difference: {unclear}." if unclear else told


def _idle_rules(tables: Sequence[Table]) -> str:
    told = []
    for rule in RULES:
        if where := [table for table in tables if any(use.rule == rule for use in table.idle_rules)]:
            words = next(use.words for use in usual_table(where).idle_rules if use.rule == rule)
            elsewhere = f" (idle {_with(where)})" if len(where) > 1 else ""
            told.append(f"{words} {_with([usual_table(where)])}{elsewhere}" if len(tables) > 1 else words)
    return f"Rules that have stopped mattering: {'; '.join(told)}." if told else "No rule is clearly idle."


def _adapted(tables: Sequence[Table], baselines: Sequence[Table], view: View) -> Iterator[str]:
    if any(table.before for table in tables):
        changes = (
            f"{_with([table])}, {change}"
            for table, baseline in zip(tables, baselines, strict=True)
            for change in changed_conclusions(table, baseline, view)
        )
        yield f"These figures are of adapted players. {conclusions_words(list(changes))}"


def rules_findings(tables: Sequence[Table], baselines: Sequence[Table], view: View) -> Iterator[str]:
    scored = [scores(table, view) for table in tables]
    for question in ALL_QUESTIONS:
        yield from _answer(question, tables, scored)
    usual = usual_table(tables)
    if usual.learning:
        yield f"{_with([usual]).capitalize()}, {usual.learning.words}."
    yield from _adapted(tables, baselines, view)
    if usual.habits:
        yield _habits(usual)
    yield _idle_rules(tables)


def goals_sentence(subject: str, tables: Sequence[Table], view: View) -> str:
    """How many goals are met, and which are missed. A goal counts as met only if every table meets it."""
    scored = [scores(table, view) for table in tables]
    met, doubted, missed = 0, 0, []
    for question, words in _MISSED.items():
        asked = [(table, score.answer.good) for table, score in _answered(question, tables, scored)]
        if missing := [table for table, good in asked if good is False]:
            missed.append(f"{words} ({_with(missing)})" if len(tables) > 1 else words)
        elif asked and all(good for _, good in asked):
            met += 1
        elif asked:
            doubted += 1
    goals = met + doubted + len(missed)
    if met == goals:
        return f"{subject} meets all {goals} goals."
    doubt = f" and leaves {doubted} in doubt" if doubted else ""
    told = f"{subject} meets {met} of the {goals} goals{doubt}"
    return f"{told}, but {joined(missed)}." if missed else f"{told}."


def adapting_brief(tables: Sequence[Table], baselines: Sequence[Table], view: View) -> Iterator[str]:
    if failed := [table for table in tables if table.learning and table.learning.gain.direction < 0]:
        yield f"Adapting failed {_with(failed)}, so the figures of adapted players are not those of better ones."
    yield from _adapted(tables, baselines, view)


def rules_changes(
    tables: Sequence[Table], baselines: Sequence[Table], view: View, rivals: int
) -> Iterator[str | Listing]:
    """How a set of rules differs from the baseline, with the usual number of players."""
    table, baseline = usual_table(tables), usual_table(baselines)
    name = f"{table.name} for {table.players} players"
    return Gist(table.measured, baseline.measured, view, rows_each(rivals)).told(name)
