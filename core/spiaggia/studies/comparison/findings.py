"""What a variant changes, in plain sentences: the largest changes first, each with its before and after."""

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


def largest_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    """The metrics that clearly change, largest change first, without those of single seats."""
    names = (name for name in rival.clear if not METRICS[name].seat)
    return sorted(names, key=lambda name: -change_size(name, rival, baseline))


def _verdict(metric: Metric, rival: MeasuredVariant, baseline: MeasuredVariant) -> str:
    if metric.better is Better.NEITHER or not on_one_scale(metric, rival.variant, baseline.variant):
        return "Also"
    before, after = baseline.metrics[metric.name], rival.metrics[metric.name]
    rises = abs(after.value) > abs(before.value) if metric.signed else after.value > before.value
    return "Better" if rises == (metric.better is Better.HIGHER) else "Worse"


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


def _distinct_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    return [name for name in largest_changes(rival, baseline) if not _is_echo(name, rival, baseline)]


def named_changes(rival: MeasuredVariant, baseline: MeasuredVariant) -> list[str]:
    """The changes that are large enough for a sentence, and those in the user's own metrics."""
    changes = _distinct_changes(rival, baseline)
    return [one for one in changes if change_size(one, rival, baseline) >= _SLIGHT or METRICS[one].topic is Topic.OWN]


def change_sentence(rival: MeasuredVariant, baseline: MeasuredVariant) -> str:
    differences = rival.differences
    if all(difference == ZERO for difference in differences.values()):
        return f"{rival.name} changes nothing: under these rules, every difference from the baseline is exactly zero."
    changes = _distinct_changes(rival, baseline)
    large = [name for name in changes if change_size(name, rival, baseline) >= _SLIGHT]
    groups: dict[str, list[str]] = {verdict: [] for verdict in _MOST_NAMED}
    for metric in (METRICS[name] for name in named_changes(rival, baseline) or changes[:2]):
        verdict = _verdict(metric, rival, baseline)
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
