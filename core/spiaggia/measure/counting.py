"""From a batch of games to its tally."""

import numpy as np

from spiaggia.engine.output import round_arrays
from spiaggia.measure.batch import Batch, Values
from spiaggia.measure.bounds import lowest_score
from spiaggia.measure.extras import Extras
from spiaggia.measure.formulas import SAMPLE, Counter
from spiaggia.measure.metrics import METRICS
from spiaggia.stats.tally import GAMES, GROUPS, SAMPLED, Tally, fold

BLIND_ANSWERS = Counter(
    "blind_answers",
    lambda batch: batch.rounds.modded[:, round_arrays.BLIND, 0].sum(axis=0),
    applies=lambda variant: variant.asks,
)


def _histogram(rows: Values) -> Values:
    """Count each row's values, ignoring negative ones."""
    length = max(int(rows.max()), 0) + 1
    kept = rows if rows.min() >= 0 else [row[row >= 0] for row in rows]
    return np.array([np.bincount(row, minlength=length) for row in kept])


def _trimmed(counts: Values) -> Values:
    """Drop the trailing zeros."""
    places = counts.nonzero()[0]
    return counts[: places[-1] + 1 if len(places) else 0]


def _histograms(batch: Batch) -> dict[str, Values]:
    moves = batch.by_round(round_arrays.PLAYS)
    found = {
        "scores": _histogram(batch.totals),
        "moves": np.bincount(moves[batch.played] if batch.rules.target_score else moves.ravel()),
    }
    if batch.arrays.detailed and batch.arrays.first < SAMPLE:
        turns, waits = _trimmed(batch.course.turn_lengths[1:]), _trimmed(batch.course.wait_lengths[1:])
        found["turn_lengths"] = np.append(batch.by_round(round_arrays.PASSES).sum(dtype=np.int64), turns)
        found["longest_waits"] = np.append(batch.course.wait_lengths[0], waits)
        found["winner_ahead"] = np.array([batch.course.ahead, np.full_like(batch.course.ahead, batch.games)])
    if lowest_score(batch.variant) < 0:
        found["negative_scores"] = _histogram(-1 - batch.totals)  # bin k counts the totals of -1 - k
    return found


def count_batch(batch: Batch, extras: Extras | None = None) -> Tally:
    first = batch.arrays.first
    sampled = max(SAMPLE - first, 0) if batch.arrays.detailed else 0
    ones = np.ones(batch.games, np.uint8)
    sums = {GAMES: fold(ones, first), SAMPLED: fold(ones[:sampled], first)}
    for counter in (*METRICS.counters, BLIND_ANSWERS, *(extras.counters if extras else ())):
        if not counter.applies(batch.variant):
            continue
        if not counter.sampled:
            sums[counter.name] = fold(counter.count(batch), first)
        elif sampled:
            sums[counter.name] = fold(counter.count(batch)[..., :sampled], first)
        else:
            sums[counter.name] = np.zeros(GROUPS, np.int64)
    return Tally(sums, _histograms(batch))
