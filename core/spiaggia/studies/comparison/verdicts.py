"""The four questions that every variant is asked, and their answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from spiaggia.json_types import Json
from spiaggia.present.blocks import Advised
from spiaggia.stats.estimates import Estimate
from spiaggia.stats.seats import Verdict
from spiaggia.stats.units import Unit, amount, written
from spiaggia.store.manifest import View
from spiaggia.studies.comparison.measured import MeasuredVariant

RARE = 0.01  # of rounds, for a lock-up or for a player left out
LONG_WAIT, LONG_GAME = 2.5, 40  # minutes
QUESTIONS = {
    "seats": "Are the seats fair?",
    "finish": "Do rounds finish?",
    "play": "Does everyone get to play?",
    "length": "How long does it take?",
}


@dataclass(frozen=True)
class Answer:
    good: bool | None  # None where the games cannot tell
    short: str  # the figure that decides it
    text: str
    gist: str = ""  # what to say in place of `text` without --all, if it is shorter

    def to_json(self) -> Json:
        return {"good": self.good, "text": str(self.text)}


def is_under(estimate: Estimate, limit: float) -> bool | None:
    """None if the interval has the limit within it."""
    return True if estimate.high <= limit else False if estimate.low > limit else None


def seats_answer(measured: MeasuredVariant) -> Answer:
    fairness, variant, sides = measured.fairness, measured.variant, list(measured.side_shares)
    about, fair, is_mixed = fairness.about, f"{fairness.fair_share:.1%}", variant.has_mixed_bots

    def side(number: int) -> str:
        bots = dict.fromkeys(bot.name for bot in variant.bots[number - 1 :: len(sides)])
        return sides[number - 1].lower() + (f" ({' and '.join(bots)})" if is_mixed else "")

    extremes = zip((fairness.best_seat, fairness.worst_seat), measured.extremes, strict=True)
    shares = " and ".join(f"{side(number)} wins {written(share, Unit.SHARE)}" for number, share in extremes)
    short = "wins from " + " to ".join(amount(share, Unit.SHARE) for share in measured.extremes[::-1])
    within = "1 percentage point" if fairness.tolerance == 1 else f"{fairness.tolerance:g} percentage points"
    if is_mixed:
        told = f"The bots differ: {shares}. This says nothing of the {about} themselves."
        advice = f"To judge the {about}, use one bot throughout, or `tournament`."
        return Answer(None, f"different bots; {short}", Advised(told, advice))
    if fairness.verdict is Verdict.UNFAIR:
        return Answer(False, short, f"The {about} are unfair: {shares}, against a fair {fair}, give or take {within}.")
    if fairness.verdict is Verdict.FAIR:
        return Answer(
            True, short, f"The {about} are fair: each is within {within} of {fair}. At the extremes, {shares}."
        )
    doubt = f"Too few games to tell whether every {about[:-1]} is within {within} of {fair}."
    closer = min(fairness.tolerance or 1, 100 * measured.extremes[0].half_width) / 2
    return Answer(
        None, short, Advised(doubt, f"Use --precision {max(float(f'{closer:.1g}'), 0.001):g} in place of --games.")
    )


def _finish_answer(measured: MeasuredVariant) -> Answer:
    locked = measured.metrics["stalemate_rate"]
    good = is_under(locked, RARE)
    lead = {True: "Rounds finish", False: "Rounds lock up", None: "Rounds may lock up"}[good]
    text = f"{lead}: {written(locked, Unit.SHARE)} end in a stalemate, with every player passing."
    if good is False and measured.variant.rules.stalemate != "redeal_table":
        text = Advised(text, "Try --set stalemate=redeal_table.")
    return Answer(good, f"{amount(locked, Unit.SHARE)} lock up", text)


def _play_answer(measured: MeasuredVariant) -> Answer:
    """Games from an earlier release have only `shut_out_rate` and `turns_each` of these metrics."""
    metrics, shut_out = measured.metrics, measured.metrics["shut_out_rate"]
    wait, never, scoreless = (metrics.get(name) for name in ("longest_wait", "never_played_rate", "zero_score_rate"))
    included, is_brief = is_under(shut_out, RARE), is_under(wait, LONG_WAIT) if wait else None
    lead = {True: "Everyone gets to play", False: "Not everyone gets to play", None: "Some may be left out"}[included]
    if is_brief is False:
        lead += ", but waits are long" if included else ", and waits are long"
    text = f"{lead}: someone has no turn in {written(shut_out, Unit.SHARE)} of rounds"
    gist = f"{text}, and a player's longest wait is {written(wait)} minutes." if wait else f"{text}."
    text += f", and in {written(never, Unit.SHARE)} of whole games." if never and never.value else "."
    text += f" A player gets {written(metrics['turns_each'])} turns a round"
    if wait and scoreless:
        text += (
            f", waits {written(wait)} minutes at the longest, and scores nothing in "
            f"{written(scoreless, Unit.SHARE)} of rounds"
        )
    short = f"someone left out of {amount(shut_out, Unit.SHARE)} of rounds"
    short += f"; longest wait {amount(wait)} minutes" if wait else ""
    return Answer(False if False in (included, is_brief) else included and is_brief, short, f"{text}.", gist)


def _length_answer(measured: MeasuredVariant, seconds_per_move: float) -> Answer:
    game, round_ = measured.metrics["game_minutes"], measured.metrics["minutes"]
    gist = f"A game takes {written(game)} minutes at {seconds_per_move:g} seconds a move."
    text = f"{gist} A round takes {written(round_)}, beside the rulebook's ten."
    return Answer(is_under(game, LONG_GAME), f"{game.value:.0f} minutes", text, gist)


def goals(views: Sequence[View]) -> dict[str, str]:
    """Each question, and what a good answer takes."""
    tolerances = " or ".join(dict.fromkeys(f"{view.tolerance:g}" for view in views))
    paces = " or ".join(dict.fromkeys(f"{view.seconds_per_move:g}" for view in views))
    bars = (
        f"Each wins within {tolerances} pp of its share",
        f"Under {RARE:.0%} lock up",
        f"Under {RARE:.0%} of rounds leave someone out, and waits are under {LONG_WAIT:g} minutes",
        f"At most {LONG_GAME} minutes, at {paces} seconds a move",
    )
    return dict(zip(QUESTIONS.values(), bars, strict=True))


def verdicts(measured: MeasuredVariant, view: View) -> dict[str, Answer]:
    answers = (seats_answer(measured), _finish_answer(measured), _play_answer(measured))
    return dict(zip(QUESTIONS, (*answers, _length_answer(measured, view.seconds_per_move)), strict=True))


def verdicts_json(measured: MeasuredVariant, view: View) -> Json:
    return {"verdicts": {name: answer.to_json() for name, answer in verdicts(measured, view).items()}}
