"""Variants played on the same deals: the one mechanism behind run, compare and sweep.

Arm `d × variants + v` is variant `v` on deck `d`. Deck 0 is the variants' own; the others are drawn for --decks.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.families import FAMILIES, redraw_corners
from spiaggia.runs.arm import Arm
from spiaggia.runs.lab import Lab
from spiaggia.runs.manifest import Manifest
from spiaggia.runs.stored import Stored
from spiaggia.stats.estimates import Confidence, Estimate, sequential
from spiaggia.stats.reading import Reading
from spiaggia.stats.seats import fairness
from spiaggia.studies.kind import Plan, Summary, check_size, play_all
from spiaggia.studies.options import whole

MAX_DECKS = 1000
_UNSEEN = 5  # an event that has not come up in n games may still have a chance of about 5/n


def plan_variants(variants: Sequence[Variant], options: Mapping[str, Any], seed: int) -> Plan:
    drawn = whole(options, "decks", 2, 2, MAX_DECKS) if "decks" in options else 0
    check_size(len(variants) * (drawn + 1), "Use fewer values or decks.")
    own = variants[0].deck
    if drawn and any(variant.deck != own for variant in variants):
        raise InputError(
            "--decks redraws the corners of one deck, but the variants have different decks. Drop one or the other."
        )
    families = [FAMILIES[number % len(FAMILIES)] for number in range(drawn)]
    decks = [
        replace(redraw_corners(own, family, seed + n), name=f"{family}-{seed + n}")
        for n, family in enumerate(families, 1)
    ]
    arms = []
    for number, deck in enumerate([None, *decks]):
        for variant in variants:
            labels = {"variant": variant.name} if len(variants) > 1 else {}
            labels |= {"deck": (deck or own).name} if drawn else {}
            # Each deck has deals of its own, so that the decks' errors are independent.
            arms.append(Arm(replace(variant, deck=deck or variant.deck), seed + number, labels))
    return Plan(arms, {"variants": len(variants), "decks": drawn, "families": families})


def looks(shard_games: int) -> Iterator[int]:
    """The numbers of games at which a run with --precision may stop. They depend on nothing that it finds."""
    games = max(128, shard_games // 16)
    while True:
        yield games
        games = 2 * games if games < 4 * shard_games else math.ceil(1.25 * games / shard_games) * shard_games


def confidences(manifest: Manifest) -> tuple[Confidence, Confidence]:
    """For one variant's metrics, and for differences, which allow for the number of variants compared."""
    single = sequential(manifest.precision)
    return single, single.among(manifest.design["variants"] - 1)


def _targets(reading: Reading, baseline: Reading | None, manifest: Manifest) -> list[Estimate]:
    """What --precision is about: the win shares, or their differences."""
    single, paired = confidences(manifest)
    if baseline is None:
        return [single.estimate(share) for share in reading.shares]
    same_table = len(reading.shares) == len(baseline.shares)
    pairs = list(zip(reading.shares, baseline.shares, strict=False))[: None if same_table else 1]
    return [paired.estimate(share - other) for share, other in pairs]


def _precision_reached(lab: Lab) -> float:
    """The widest half-interval, in percentage points."""
    manifest, count = lab.manifest, lab.manifest.design["variants"]
    widest, baseline = _UNSEEN / manifest.games, None
    for number, arm in enumerate(manifest.arms):
        reading = Reading(lab.tally(number), arm.variant, 1)
        if count > 1 and number % count == 0:
            baseline = reading
        else:
            widest = max(widest, *((e["high"] - e["low"]) / 2 for e in _targets(reading, baseline, manifest)))
    return 100 * widest


def conduct(lab: Lab, games: int) -> None:
    """With a precision, `games` is the cap."""
    manifest = lab.manifest
    if manifest.precision is None:
        play_all(lab, games)
        return
    for look in looks(manifest.shard_games):
        if min(look, games) >= manifest.games:
            play_all(lab, min(look, games))
            manifest.outcome = {"reached": _precision_reached(lab), "cap": games}
            if manifest.outcome["reached"] <= manifest.precision or look >= games:
                return


def describe(variant: Variant) -> Summary:
    deck = {"name": variant.deck.name, "reconstructed": variant.deck.reconstructed, "cards": len(variant.deck.cards)}
    return {"rules": variant.rules.to_dict(), "deck": deck, "bots": [bot.name for bot in variant.bots]}


def read_variants(stored: Stored, deck: int = 0) -> list[Summary]:
    """The variants that have games on this deck, the baseline first."""
    manifest, count = stored.manifest, stored.manifest.design["variants"]
    first, view = deck * count, manifest.view
    single, paired = confidences(manifest)
    baselines: dict[tuple[int, ...], Reading] = {}
    entries = []
    for number in range(first, first + count):
        shards, variant = stored.common_shards([first, number]), manifest.arms[number].variant
        if not shards:
            continue
        reading = Reading(stored.tally(number, shards), variant, view["seconds_per_move"])
        entry: Summary = {
            "name": variant.name,
            "games": reading.tally.games,
            "changes": {
                name: variant.rules.to_dict()[name]
                for name in variant.rules.differences(manifest.arms[0].variant.rules)
            },
            "players": variant.rules.players,
            "bots": [bot.name for bot in variant.bots],
            "deck": variant.deck.name,
            "metrics": reading.metrics(single),
            "fairness": fairness(reading.shares, single, view["tolerance"]),
        }
        if number == first:
            baselines[tuple(shards)] = reading
            entry["histograms"] = reading.histograms()
        else:
            if tuple(shards) not in baselines:
                baselines[tuple(shards)] = Reading(
                    stored.tally(first, shards), manifest.arms[first].variant, view["seconds_per_move"]
                )
            baseline = baselines[tuple(shards)]
            entry["differences"] = reading.differences(baseline, paired)
            entry["clear"] = reading.clear_differences(baseline, paired)
        entries.append(entry)
    return entries
