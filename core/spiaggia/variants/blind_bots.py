"""Findings for variants that change what scores, while their bots go on playing for the printed points."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spiaggia.bots.aware import CAPTURE_SCORING
from spiaggia.bots.bot import Bot
from spiaggia.mods.hooks import Hook
from spiaggia.variants.variant import Variant

_MOST_NAMED = 4
_BETWEEN_MOVES = {Hook.BEFORE_TURN.word, Hook.AFTER_TURN.word}  # which an aware bot does not try


class Blindness(NamedTuple):
    changes: tuple[str, ...]  # what scores in another way
    bots: tuple[str, ...]  # that do not play for it
    are_aware: bool

    def sentence(self, variants: list[str]) -> str:
        """`variants` are the names of those that it applies to, or none if there is only one variant."""
        more = [f"{len(variants) - _MOST_NAMED:,} more"] if len(variants) > _MOST_NAMED else []
        where = f" under {'; '.join([*variants[:_MOST_NAMED], *more])}" if variants else ""
        changes, bots = " and ".join(self.changes), " and ".join(self.bots)
        if self.are_aware:
            return (
                f"The bots may be partly blind{where}: {bots} players look only at what moves and captures score, and "
                f"not at any points that come between moves from {changes}. The training of --adapt makes up for "
                "some of that at most; search bots see it all."
            )
        return (
            f"The bots are blind{where}: what scores is changed by {changes}, and {bots} players do not play for "
            "that. With --adapt, run, compare and audit measure players who have learnt the rule."
        )


def _scoring_prize(variant: Variant) -> list[str]:
    return ["the setting prize_to"] if variant.rules.prize_at and variant.rules.prize_to == "pile" else []


def _scoring_changes(variant: Variant, bots: Iterable[Bot]) -> Iterator[str]:
    yield from (f"the mod {mod.name}" for mod in variant.scoring_mods)
    if variant.deck.has_own_points:
        yield "the cards' own points"
    heeds_series = all(bot.keyword == "careful" for bot in bots)  # `careful` follows series_size, and `greedy` does not
    for name in variant.rules.differences():
        if name in CAPTURE_SCORING and not (name == "series_size" and heeds_series):
            yield f"the setting {name}"
    yield from _scoring_prize(variant)


def blindness(variant: Variant) -> Blindness | None:
    """`random` plays for nothing, `search` for whatever scores, and a Python bot for what its author chose."""
    learners = [bot for bot in dict.fromkeys(variant.bots) if bot.learns]
    blind = [bot for bot in learners if not bot.aware]
    if blind and (changes := tuple(_scoring_changes(variant, blind))):
        return Blindness(changes, tuple(bot.name for bot in blind), are_aware=False)
    unseen = tuple(f"the mod {mod.name}" for mod in variant.scoring_mods if mod.calls.defined & _BETWEEN_MOVES)
    if not all(bot.is_adapted for bot in learners):  # training sets how much an adapted bot wants the prize
        unseen += tuple(_scoring_prize(variant))
    return Blindness(unseen, tuple(bot.name for bot in learners), are_aware=True) if unseen and learners else None


def blind_findings(variants: Iterable[Variant]) -> dict[str, str]:
    """One finding for each set of changes, keyed by the name of the last variant that it is about."""
    by_name = {variant.name: variant for variant in variants}
    names, bots = defaultdict[Blindness, list[str]](list), defaultdict[Blindness, dict[str, None]](dict)
    for name, variant in by_name.items():
        if found := blindness(variant):
            alike = found._replace(bots=())
            names[alike].append(name)
            bots[alike] |= dict.fromkeys(found.bots)
    return {
        its[-1]: alike._replace(bots=tuple(bots[alike])).sentence(its if len(its) < len(by_name) else [])
        for alike, its in names.items()
    }
