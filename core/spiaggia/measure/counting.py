"""From a batch of games to its tally."""

from __future__ import annotations

import numpy as np

from spiaggia.engine import outcome
from spiaggia.measure.batch import Batch, Values
from spiaggia.measure.extras import Extras
from spiaggia.measure.formulas import SAMPLE
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.tally import GAMES, GROUPS, SAMPLED, Tally, fold


def _histogram(rows: Values) -> Values:
    """Of the values from 0 up."""
    length = max(int(rows.max()), 0) + 1
    return np.stack([np.bincount(row if row.min() >= 0 else row[row >= 0], minlength=length) for row in rows])


def _histograms(batch: Batch) -> dict[str, Values]:
    moves = batch.by_round(outcome.PLAYS)
    found = {
        "scores": _histogram(batch.totals),
        "moves": np.bincount(moves[batch.played] if batch.rules.target_score else moves.ravel()),
    }
    if batch.results.detailed and batch.results.first < SAMPLE:
        turns, waits = (
            np.trim_zeros(counts[1:], "b") for counts in (batch.course.turn_lengths, batch.course.wait_lengths)
        )
        found["turn_lengths"] = np.append(batch.by_round(outcome.PASSES).sum(dtype=np.int64), turns)
        found["longest_waits"] = np.append(batch.course.wait_lengths[0], waits)
        found["winner_ahead"] = np.stack([batch.course.ahead, np.full_like(batch.course.ahead, batch.games)])
    if batch.variant.mods:
        found["negative_scores"] = _histogram(-1 - batch.totals)  # from -1 down
    return found


def count_batch(batch: Batch, extras: Extras | None = None) -> Tally:
    first = batch.results.first
    sampled = np.arange(first, first + batch.games) < (SAMPLE if batch.results.detailed else 0)
    sums = {GAMES: fold(np.ones(batch.games, np.uint8), first), SAMPLED: fold(sampled, first)}
    for counter in (*METRICS.counters, *(extras.counters if extras else ())):
        if not counter.applies(batch.variant):
            continue
        if not counter.sampled:
            sums[counter.name] = fold(counter.count(batch), first)
        elif sampled[0]:
            sums[counter.name] = fold(counter.count(batch) * sampled, first)
        else:
            sums[counter.name] = np.zeros(GROUPS, np.int64)
    return Tally(sums, _histograms(batch))
