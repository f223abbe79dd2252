"""What a variant changes: which changes matter most, whether each is for the better, and a finding with them all."""

from __future__ import annotations

from spiaggia.measure.metric import Better, Metric, Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.sameness import on_one_scale
from spiaggia.stats.estimates import ZERO, Estimate
from spiaggia.stats.units import Unit, interval
from spiaggia.studies.comparison.measured import MeasuredVariant

COMMON_STALEMATES = 0.05
HEADLINES = ("seat_spread", "first_seat_edge", "stalemate_rate", "minutes")
_MOST_NAMED = {"Better": 4, "Worse": 3, "Also": 2}
_SLIGHT = 0.025  # a change of about 5%. A smaller one is named only if there is no other.
_FLOOR = {Unit.PLAIN: 0.2, Unit.SHARE: 0.1, Unit.GAP: 0.05}  # so that doubling a tiny value is a small change
OF_THE_SEATS = ("seat_spread", "team_spread", "first_seat_edge")  # the metrics that compare the seats
_ECHOES = {
    "first_seat_edge": "seat_spread",
    "moves": "game_minutes",
    "minutes": "game_minutes",
    "turns": "turns_each",
    "never_played_rate": "shut_out_rate",
}


def change_size(name: str, rival: MeasuredVariant, baseline: MeasuredVariant) -> float:
    """The relative size of a change, from 0 to 1, so that different metrics can be ranked."""
    before, after = baseline.metrics[name].value, rival.metrics[name].value
    return abs(after - before) / (abs(before) + abs(after) + _FLOOR[METRICS[name].unit])


def is_slight(name: str, rival: MeasuredVariant, baseline: MeasuredVariant) -> bool:
    return change_size(name, rival, baseline) < _SLIGHT


def changes_nothing(rival: MeasuredVariant) -> bool:
    """Whether the rules guarantee that every difference is zero."""
    return all(difference == ZERO for difference in rival.differences.values())


def largest_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    """The metrics that clearly change, largest change first, without those of single seats."""
    names = (name for name in rival.clear if not METRICS[name].seat)
    return sorted(names, key=lambda name: -change_size(name, rival, baseline))


def _distance_from_zero(estimate: Estimate) -> Estimate:
    near, far = sorted((abs(estimate.low), abs(estimate.high)))
    return Estimate(abs(estimate.value), near if estimate.direction else 0, far)


def is_better(name: str, rival: MeasuredVariant, baseline: MeasuredVariant) -> bool | None:
    """None unless the metric clearly changes, and in a way that most designers would call better or worse."""
    metric = METRICS[name]
    if name not in rival.clear or metric.better is Better.NEITHER:
        return None
    if not on_one_scale(metric, rival.variant, baseline.variant):
        return None
    if name in OF_THE_SEATS and (rival.variant.has_mixed_bots or baseline.variant.has_mixed_bots):
        return None
    before, after = baseline.metrics[name], rival.metrics[name]
    if not metric.signed:
        return (after.value > before.value) == (metric.better is Better.HIGHER)
    was, now = _distance_from_zero(before), _distance_from_zero(after)
    keeps_its_sign = before.direction * after.direction > 0
    return now.value < was.value if keeps_its_sign or was.is_apart_from(now) else None


def _words(metric: Metric, rival: MeasuredVariant, baseline: MeasuredVariant) -> str:
    change = rival.differences[metric.name]
    before, after = (metric.amount(side.metrics[metric.name]) for side in (baseline, rival))
    size = change if change.value > 0 else Estimate(-change.value, -change.high, -change.low)
    by = interval(size, metric.unit).replace(" to ", "–") + ("" if metric.unit is Unit.PLAIN else " pp")
    words = f"{metric.phrase} from {before} to {after} {metric.counts}".rstrip()
    return f"{words} ({'up' if change.value > 0 else 'down'} by {by})" if change.half_width else words


def _is_echo(name: str, rival: MeasuredVariant, baseline: MeasuredVariant) -> bool:
    """Whether a related metric changed about as much, so that naming both would be repetition."""
    other = _ECHOES.get(name, "")
    return other in rival.clear and 2 * change_size(other, rival, baseline) > change_size(name, rival, baseline)


def distinct_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    return [name for name in largest_changes(rival, baseline) if not _is_echo(name, rival, baseline)]


def named_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    """The changes that are large enough for a sentence, and those in the user's own metrics."""
    changes = distinct_changes(rival, baseline)
    return [one for one in changes if not is_slight(one, rival, baseline) or METRICS[one].topic is Topic.OWN]


def changes_in_full(rival: MeasuredVariant, baseline: MeasuredVariant) -> str:
    """A finding with each large change, its before and after, and its interval."""
    differences = rival.differences
    if changes_nothing(rival):
        return f"{rival.name} changes nothing: under these rules, every difference from the baseline is exactly zero."
    changes = distinct_changes(rival, baseline)
    large = [name for name in changes if not is_slight(name, rival, baseline)]
    groups: dict[str, list[str]] = {verdict: [] for verdict in _MOST_NAMED}
    for metric in (METRICS[name] for name in named_changes(rival, baseline) or changes[:2]):
        verdict = {True: "Better", False: "Worse", None: "Also"}[is_better(metric.name, rival, baseline)]
        always = metric.topic is Topic.OWN or metric.name in ("game_minutes", "seat_spread", "stalemate_rate")
        if always or len(groups[verdict]) < _MOST_NAMED[verdict]:
            groups[verdict].append(_words(metric, rival, baseline))
    if not changes:
        spread = METRICS["seat_spread"].change(differences["seat_spread"])
        if not any(difference.value for difference in differences.values()):
            return f"{rival.name} made no difference in these {rival.games:,} games, though it could in others."
        return f"{rival.name} makes no clear difference to the game as a whole. Seat spread changes by {spread}."
    if not groups["Better"] and not groups["Worse"]:
        groups = {"It moves": groups["Also"]}
    told = " ".join(f"{verdict}: {'; '.join(words)}." for verdict, words in groups.items() if words)
    if rival.variant.has_mixed_bots:
        told += f" The bots are {rival.variant.bot_names}, so the seats' shares are theirs too."
    return f"{rival.name}{'' if large else ' changes little'}. {told}"
