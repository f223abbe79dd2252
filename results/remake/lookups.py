"""Finding one variant's figures in the studies' summaries."""

from __future__ import annotations

import functools
from typing import Any

from results.remake.playing import play

from spiaggia.measure.metrics import METRICS
from spiaggia.stats import units
from spiaggia.stats.estimates import Estimate

Summary = dict[str, Any]
EDITIONS = ("printed", "second-edition", "family")
MEMORIES = ("0", "8", "16", "32", "all")


@functools.cache
def summary(study: str) -> Summary:
    return play(study).summary()


def variants(study: str, **cell: object) -> list[Summary]:
    """A sweep's variants with these values. A tuple stands for any of its values."""
    wanted = {key: set(map(str, value if isinstance(value, tuple) else [value])) for key, value in cell.items()}
    return [e for e in summary(study)["variants"] if e["cell"] and all(e["cell"][key] in wanted[key] for key in wanted)]


def variant(study: str, **cell: object) -> Summary:
    (only,) = variants(study, **cell)
    return only


def audited(study: str, name: str, players: int) -> Summary:
    (only,) = (one for one in summary(study)["variants"] if (one["name"], one["players"]) == (name, players))
    return only


def edition(rules: str, players: int) -> Summary:
    return audited("editions", rules.replace("printed", "baseline"), players)


def written(estimate: Summary, unit: str = "") -> str:
    return units.written(Estimate(**estimate), units.Unit(unit))


def points(entry: Summary, name: str) -> str:
    """One of an audit's own metrics."""
    return written(entry["metrics"][name], "pp")


def level(entry: Summary, name: str) -> str:
    return METRICS[name].written(Estimate(**entry["metrics"][name]))


def value(entry: Summary, name: str) -> str:
    """Without its interval, for a sentence that stands beside a table."""
    return METRICS[name].amount(Estimate(**entry["metrics"][name]))


def change(entry: Summary, name: str) -> str:
    return METRICS[name].change(Estimate(**entry["differences"][name]))
