"""A stored study's summary: what every kind says, round what its own kind finds."""

from __future__ import annotations

from collections.abc import Iterator

from spiaggia.runs.shell import how_to_mend
from spiaggia.runs.stored import Stored
from spiaggia.story.words import counted
from spiaggia.studies.kind import Summary
from spiaggia.studies.kinds import KINDS
from spiaggia.studies.variants import describe


def _warnings(stored: Stored) -> Iterator[str]:
    manifest = stored.manifest
    if not manifest.finished:
        so_far = " so far" if manifest.precision or not KINDS[manifest.kind].extends else ""
        yield (
            f"Unfinished: {stored.games_stored:,} of the {stored.games_wanted:,} games wanted{so_far} are stored, and "
            "any figures rest on those alone. Run the same command again to carry on."
        )
    if stored.faults:
        more = f", and {counted(len(stored.faults) - 1, 'more fault')}" * (len(stored.faults) > 1)
        yield (
            f"Damaged: {stored.faults[0].message}{more}. The figures use only tallies that passed their checks. "
            f"{how_to_mend(stored.folder.path)}"
        )


def _notes(stored: Stored) -> Iterator[str]:
    manifest = stored.manifest
    if manifest.precision and manifest.finished:
        reached, asked = manifest.outcome["reached"], f"±{manifest.precision:g} percentage points"
        stop = (
            f"Reached {asked} after"
            if reached <= manifest.precision
            else f"Did not reach {asked}: got ±{reached:.2g} at the cap of"
        )
        yield f"{stop} {manifest.games:,} games. The intervals are widened to allow for the repeated looks."
    if any(arm.variant.deck.reconstructed for arm in manifest.arms):
        yield (
            "The deck is reconstructed: the rulebook lists neither the corners nor the photos, and the results depend "
            "on them. If you own the box, type your cards in and give them with --deck."
        )


def summarise(stored: Stored) -> Summary:
    manifest = stored.manifest
    found = KINDS[manifest.kind].summarise(stored)
    variants = found.get("variants")
    return {
        "kind": manifest.kind,
        "games": variants[0]["games"] if variants else 0,
        "engine": stored.engine,
        "seed": manifest.seed,
        **describe(manifest.arms[0].variant),
        "seconds_per_move": manifest.view["seconds_per_move"],
        "precision": manifest.precision and {"wanted": manifest.precision, **manifest.outcome},
        "finished": manifest.finished,
        "games_stored": stored.games_stored,
        "games_wanted": stored.games_wanted,
        "damage": [fault.message for fault in stored.faults],
        "command": manifest.command,
        "warnings": list(_warnings(stored)),
        "notes": list(_notes(stored)),
        "findings": [],
        **found,
    }
