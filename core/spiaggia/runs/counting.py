"""From a batch of results to its tally. docs/statistics.md says what each figure means."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spiaggia.engine import outcome
from spiaggia.engine.results import Results
from spiaggia.game.deck import Deck
from spiaggia.runs.tally import WIN, Tally, fold

Values = NDArray[Any]
SAMPLE = 2048  # the costly counters come from this many games, the first
EXAMPLE_PILE = 19  # the cards in the rulebook's scoring example
_DETAILS = {
    "decisions": outcome.DECISIONS,
    "choices": outcome.CHOICES,
    "forced": outcome.FORCED,
    "powers_earned": outcome.EARNED,
    "powers_spent": outcome.SPENT,
    "longest_turn": outcome.LONGEST_TURN,
}


def counts_field(counts: Values, field: int) -> Values:
    """One of the fields that an engine packs into `counts`."""
    return counts.view(np.uint16)[..., field::4]


def win_shares(results: Results) -> Values:
    """[seat, game], in parts of WIN."""
    totals = results.totals[:, : results.games]
    best = totals == totals.max(axis=0)
    return best * (WIN // best.sum(axis=0, dtype=np.int32))


def _course_of_game(scores: Values, totals: Values) -> Iterator[tuple[str, Values]]:
    rounds, _, games = scores.shape
    best, second = totals[0], np.zeros(games, np.int32)
    for total in totals[1:]:
        best, second = np.maximum(best, total), np.maximum(second, np.minimum(best, total))
    yield "margin", best - second
    yield "ties", best == second
    running, changes, lost_lead = scores[0].copy(), np.zeros(games, np.int32), np.zeros(games, bool)
    leaders = running == running.max(axis=0)
    for round_ in range(1, rounds):
        running += scores[round_]
        earlier, leaders = leaders, running == running.max(axis=0)
        lost_lead = ~(earlier & leaders).any(axis=0)
        changes += lost_lead
    yield "lead_changes", changes
    yield "comebacks", lost_lead


def _per_game(results: Results, wins: Values, by_round: Values) -> Iterator[tuple[str, Values]]:
    games, out = results.games, results.rounds
    totals = results.totals[:, :games]
    yield "games", np.ones(games, np.int32)
    yield "wins", wins
    yield "wins_squared", wins * wins
    yield "scores", totals
    yield "scores_squared", totals.astype(np.int64) * totals
    yield from _course_of_game(results.scores[..., :games], totals)
    yield "stalemates", out.end[:, :games].sum(axis=0, dtype=np.uint8)
    yield "rescues", out.rescues[:, :games].sum(axis=0, dtype=np.int32)
    for name, field in (
        ("plays", outcome.PLAYS),
        ("passes", outcome.PASSES),
        ("prizes", outcome.PRIZES),
        ("turns", outcome.TURNS),
    ):
        yield name, counts_field(by_round, field).sum(axis=0, dtype=np.int32)
    yield "shut_outs", (counts_field(by_round, outcome.TURNS) < results.rules.players).sum(axis=0, dtype=np.uint8)
    yield "parts", out.parts.sum(axis=2, dtype=np.uint8)[..., :games].sum(axis=0, dtype=np.int32)
    largest = (out.parts[:, outcome.TIPI] + out.parts[:, outcome.SPECIALS]).max(axis=1)[:, :games]
    yield "largest_pile", largest.sum(axis=0, dtype=np.int32)
    yield "big_piles", (largest >= EXAMPLE_PILE).sum(axis=0, dtype=np.uint8)
    sampled = np.arange(results.first, results.first + games) < SAMPLE
    yield "sampled", sampled
    for name, row in _DETAILS.items():
        yield name, out.details[:, row, :games].sum(axis=0) * sampled if results.detailed else sampled


def _members(masks: Values, size: int) -> Values:
    """Masks as booleans, with a new axis of members before the games."""
    bits = np.unpackbits(masks[..., None].view(np.uint8), axis=-1, count=size, bitorder="little")
    return np.ascontiguousarray(np.moveaxis(bits, -1, -2))


def _per_card(results: Results, deck: Deck) -> Iterator[tuple[str, Values]]:
    games, out, cards = results.games, results.rounds, len(deck.cards)
    details = out.details[..., :games]
    captured = np.bitwise_or.reduce(out.piles[..., :games], axis=1) & ~details[:, outcome.PRIZED]
    yield "card_captured", _members(captured, cards).sum(axis=0, dtype=np.uint8)
    yield "card_blocks", _members(details[:, outcome.BLOCKING_CARDS], cards).sum(axis=0, dtype=np.uint8)
    yield "figure_blocks", _members(details[:, outcome.BLOCKING_FIGURES], len(deck.figures)).sum(axis=0, dtype=np.uint8)
    held = _members(out.opening[..., :games], cards)  # [round, seat, card, game]
    by_centre = [[n for n, card in enumerate(deck.cards) if card.centre == figure] for figure in deck.figures]
    scores = results.scores[..., :games]
    for name, holds in (("card", held), ("figure", np.stack([held[:, :, some].any(axis=2) for some in by_centre], 2))):
        yield f"{name}_held", holds.sum(axis=(0, 1), dtype=np.uint8)
        yield f"{name}_held_score", np.einsum("rscg,rsg->cg", holds, scores, dtype=np.int32)


def _histogram(rows: Values) -> Values:
    return np.stack([np.bincount(row, minlength=int(rows.max()) + 1) for row in rows])


def count_results(results: Results, wins: Values, deck: Deck, extras: str) -> Tally:
    """`extras` is "cards" (which needs detailed results), "duels" or empty."""
    games = results.games
    by_round = results.rounds.counts[..., :games].sum(axis=1)  # no field of a whole round overflows
    per_game = dict(_per_game(results, wins, by_round))
    totals = results.totals[:, :games]
    if extras == "cards":
        per_game.update(_per_card(results, deck))
    elif extras == "duels":  # [seat, rival]: 2 for outscoring the rival, 1 for a tie
        per_game["duels"] = np.sign(totals[:, None] - totals[None, :]) + 1
    return Tally(
        {name: fold(values, results.first) for name, values in per_game.items()},
        {"scores": _histogram(totals), "moves": np.bincount(counts_field(by_round, outcome.PLAYS).ravel())},
    )
