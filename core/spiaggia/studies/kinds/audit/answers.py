"""The questions that an audit asks of a table: the four of every study, and three more."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit, amount, written
from spiaggia.store.manifest import View
from spiaggia.studies.common.probes import one_among_words
from spiaggia.studies.common.sides import Sides
from spiaggia.studies.comparison.adaptation import Learning, changed_answers, changed_differences
from spiaggia.studies.comparison.verdicts import LONG_WAIT, QUESTIONS, RARE, Answer, goals, is_under, verdicts
from spiaggia.studies.kinds.audit.rule_use import RULES
from spiaggia.studies.kinds.audit.spec import SKILL
from spiaggia.studies.kinds.audit.tables import Played, Response, Table
from spiaggia.studies.training.ways import ways_in_words

SKILL_PAYS, NEIGHBOUR_GAP, EXPLOIT = 0.01, 0.05, 0.02  # of win share
MORE_QUESTIONS = {
    "skill": "Does skill pay?",
    "neighbours": "Is it the same whom you sit after?",
    "exploit": "Does no way of playing beat the rest?",
}
ALL_QUESTIONS = QUESTIONS | MORE_QUESTIONS


class Score(NamedTuple):
    """An answer, with the figure that the scorecard shows for it."""

    answer: Answer
    figure: str
    badness: float  # for finding the worst of one question's answers

    @property
    def rank(self) -> tuple[int, float]:
        return {True: 0, None: 1, False: 2}[self.answer.good], self.badness


def all_goals(view: View) -> dict[str, str]:
    bars = (
        f"One {SKILL[0]} among {SKILL[1]} players wins over {100 * SKILL_PAYS:g} pp more than its share",
        f"The neighbour gap is under {100 * NEIGHBOUR_GAP:g} pp",
        f"The best response that training finds gains under {100 * EXPLOIT:g} pp",
    )
    return goals([view]) | dict(zip(MORE_QUESTIONS.values(), bars, strict=True))


def worst_score(question: str, scored: Iterable[Mapping[str, Score]]) -> Score | None:
    """The worst of several tables' answers to a question, or None if none of them answers it."""
    return max((its[question] for its in scored if question in its), key=lambda score: score.rank, default=None)


def in_points(share: float) -> str:
    """A share as percentage points, with one decimal and no unit."""
    return f"{100 * share:z.1f}"


def _points(estimate: Estimate) -> str:
    return f"{in_points(estimate.value)} pp"


def _verdict_scores(played: Played, view: View) -> dict[str, Score]:
    metrics, answers = played.measured.metrics, verdicts(played.measured, view)
    spread, locked = metrics.get("team_spread", metrics["seat_spread"]), metrics["stalemate_rate"].value
    shut_out, wait, length = (metrics[name].value for name in ("shut_out_rate", "longest_wait", "game_minutes"))
    included, is_brief = is_under(metrics["shut_out_rate"], RARE), is_under(metrics["longest_wait"], LONG_WAIT)
    left_out = included is False or (included is None and is_brief is not False)  # whether that decides the answer
    figures = {  # with their badness; leaving someone out is worse than any wait
        "seats": (_points(spread), spread.value),
        "finish": (f"{locked:.1%}", locked),
        "play": (f"{shut_out:.1%}", 1e6 * shut_out) if left_out else (f"{wait:.1f} min", wait),
        "length": (f"{length:.0f} min", length),
    }
    return {name: Score(answers[name], *figures[name]) for name in QUESTIONS}


def _skill_score(edge: Estimate, are_teams: bool) -> Score:
    small = is_under(edge, SKILL_PAYS)
    lead = {True: "Skill hardly pays", False: "Skill pays", None: "Skill may pay"}[small]
    text = f"{lead}: {one_among_words(*SKILL, are_teams)} wins {written(edge, Unit.GAP, signed=True)} beyond its share."
    short = amount(edge, Unit.GAP, signed=True)
    return Score(Answer(None if small is None else not small, short, text), _points(edge), -edge.value)


def _exploit_score(response: Response, learning: Learning | None) -> Score:
    edge, how = response.edge, ways_in_words(response.lesson)
    good, gain = is_under(edge, EXPLOIT), written(edge, Unit.GAP, signed=True)
    lead = {
        True: "Training found no way of playing that beats the rest by much",
        False: "A way of playing beats the rest",
        None: "A way of playing may beat the rest",
    }[good]
    text = f"{lead}: against adapted players, the best trained bot wins {gain} beyond its share"
    text += f". Its way is to: {how}." if how and edge.direction > 0 else "."
    if response.lesson.weights == response.lesson.start:
        text = "Training found no way of playing that beats adapted players."
    if good and learning and learning.gain.direction < 0:
        good, text = None, "Whether a way of playing beats the rest is unknown, since adapting failed."
    answer = Answer(good, amount(edge, Unit.GAP, signed=True), f"{text} A person may find a better way.")
    return Score(answer, _points(edge), edge.value)


def played_scores(played: Played, view: View) -> dict[str, Score]:
    found = _verdict_scores(played, view)
    if played.skill_edge:
        found["skill"] = _skill_score(played.skill_edge, Sides.of(played.measured.variant.rules).are_teams)
    if neighbours := played.neighbours:
        good = is_under(neighbours.gap, NEIGHBOUR_GAP)
        lead = {True: "It matters little", False: "It matters", None: "It may matter"}[good]
        answer = Answer(good, amount(neighbours.gap, Unit.GAP), f"{lead} whom you sit after: {neighbours.words}.")
        found["neighbours"] = Score(answer, _points(neighbours.gap), neighbours.gap.value)
    return found


def scores(table: Table, view: View) -> dict[str, Score]:
    return played_scores(table.played, view) | (
        {"exploit": _exploit_score(table.response, table.learning)} if table.response else {}
    )


def _changed_rules(before: Played, after: Played) -> Iterator[str]:
    for was, now in zip(before.rules, after.rules, strict=True):
        if was.is_idle != now.is_idle and was.share.is_apart_from(now.share):
            state = "now idle" if now.is_idle else "no longer clearly idle"
            yield f"{RULES[now.rule].label}: {state} ({amount(was.share, Unit.SHARE)} before; now {now.words})"


def _changed_doubts(
    before: Played, after: Played, was: Mapping[str, Answer], now: Mapping[str, Answer]
) -> Iterator[str]:
    """An answer that was in doubt, or now is, has changed if its figure has clearly moved."""
    for question, metric in (("skill", "skill_edge"), ("neighbours", "neighbour_gap")):
        old, new = before.figures.get(metric), after.figures.get(metric)
        if old and new and old.is_apart_from(new) and (was[question].good is None) != (now[question].good is None):
            yield f"the {metric.replace('_', ' ')} was {written(old, Unit.GAP)}, and is now {written(new, Unit.GAP)}"


def changed_conclusions(table: Table, baseline: Table, view: View) -> list[str]:
    """What --adapt changed. `baseline` has the same number of players."""
    if not table.before or not baseline.before:
        return []
    before, after = table.before, table.played
    was, now = ({name: score.answer for name, score in played_scores(one, view).items()} for one in (before, after))
    found = [*changed_answers(ALL_QUESTIONS, was, now), *_changed_rules(before, after)]
    found += _changed_doubts(before, after, was, now)
    if table is not baseline:
        found += changed_differences((baseline.before.measured, before.measured), (baseline.measured, after.measured))
    return found
