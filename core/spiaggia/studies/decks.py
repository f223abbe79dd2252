"""--decks: which findings hold whatever the real deck is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spiaggia.runs.stored import Stored
from spiaggia.runs.tally import GROUPS
from spiaggia.stats.estimates import Estimate, direction
from spiaggia.stats.glossary import metric
from spiaggia.stats.over_decks import over_decks
from spiaggia.stats.seats import TOO_FEW
from spiaggia.studies.kind import Summary
from spiaggia.studies.variants import confidences, read_variants
from spiaggia.studies.wording import COMMON_STALEMATES, HEADLINES

_COMPARED = (*HEADLINES, "margin")
_NO_CLAIM = ""
_Claims = Iterator[tuple[str, Estimate, str | None]]  # metric, estimate, what it shows


def _side(estimate: Estimate, line: float, above: str, below: str) -> str | None:
    return above if estimate["low"] > line else below if estimate["high"] < line else None


def _levels(entry: Summary, ranked: str) -> _Claims:
    metrics, verdict = entry["metrics"], entry["fairness"]["verdict"]
    yield "seat_spread", metrics["seat_spread"], None if verdict == TOO_FEW else f"the seats are {verdict}"
    edge, stalemates, minutes = metrics["first_seat_edge"], metrics["stalemate_rate"], metrics["minutes"]
    yield "first_seat_edge", edge, _side(edge, 0, "seat 1 wins more than its share", "seat 1 wins less than its share")
    line = f"{COMMON_STALEMATES:.0%} of rounds lock up"
    yield "stalemate_rate", stalemates, _side(stalemates, COMMON_STALEMATES, f"over {line}", f"under {line}")
    yield "minutes", minutes, _side(minutes, 10, "a round takes over ten minutes", "a round takes under ten minutes")
    if ranked not in HEADLINES and ranked in metrics:
        yield ranked, metrics[ranked], _NO_CLAIM


def _changes(entry: Summary, names: Sequence[str]) -> _Claims:
    for name in names:
        if difference := entry["differences"].get(name):
            unchanged = "unchanged" if difference["low"] == difference["high"] == 0 else None
            change = {1: "up", -1: "down", 0: unchanged}[direction(difference)]
            yield name, difference, change and f"{metric(name).label.lower()} {change}"


def read_decks(stored: Stored) -> Summary | None:
    """None unless at least two drawn decks have games of every variant."""
    manifest = stored.manifest
    count, ranked = manifest.design["variants"], manifest.view.get("rank", _COMPARED[0])
    names = dict.fromkeys((*_COMPARED, ranked))
    decks: list[Summary] = []
    seen: dict[tuple[str, str, bool], list[tuple[Estimate, str | None]]] = {}
    for number, family in enumerate(manifest.design["families"], 1):
        entries = read_variants(stored, number)
        if len(entries) < count:
            continue
        decks.append({"name": entries[0]["deck"], "family": family, "games": entries[0]["games"]})
        for entry in entries:
            changes = _changes(entry, list(names)) if "differences" in entry else iter(())
            for is_difference, claims in ((False, _levels(entry, ranked)), (True, changes)):
                for name, estimate, claim in claims:
                    seen.setdefault((entry["name"], name, is_difference), []).append((estimate, claim))
    if len(decks) < 2:
        return None
    games, findings = decks[0]["games"], []
    for (variant, name, is_difference), pairs in seen.items():
        multiplier = confidences(manifest)[is_difference].multiplier(games, min(games, GROUPS))
        shown = [claim for _, claim in pairs if claim != _NO_CLAIM]
        across = over_decks([estimate for estimate, _ in pairs], multiplier, shown)
        findings.append({"variant": variant, "metric": name, "difference": is_difference, **across})
    return {"drawn": decks, "findings": findings}
