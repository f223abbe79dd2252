"""run, compare and sweep: three ways to list variants, and to read them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.parsing import parse_values, split_list
from spiaggia.game.rules import format_value, setting_name
from spiaggia.game.settings import key_form, quoted
from spiaggia.runs.arm import Arm
from spiaggia.runs.stored import Stored
from spiaggia.stats.glossary import metric, metric_name, written
from spiaggia.studies import wording
from spiaggia.studies.decks import read_decks
from spiaggia.studies.kind import Kind, Plan, Summary, check_size
from spiaggia.studies.recipe import PARTS, Recipe, load_part, texts
from spiaggia.studies.variants import conduct, plan_variants, read_variants

BASELINE = "baseline"
_MOST_TOLD = 12  # variants that get a sentence each


def rivals(base: Recipe, options: Mapping[str, Any]) -> dict[str, Recipe]:
    """The baseline and each --vs, by name."""
    recipes = {BASELINE: base}
    for text in texts(options.get("vs", []), "--vs"):
        if text in recipes:
            raise InputError(f"--vs {quoted(text)} is given twice. Keep one.")
        try:
            recipes[text] = base.against(text)
            recipes[text].rules().check_deal(recipes[text].deck)
        except InputError as error:
            raise InputError(f"--vs {quoted(text)}: {error}") from None
    return recipes


def _plan_run(options: Mapping[str, Any], seed: int) -> Plan:
    return plan_variants([Recipe.from_options(options).variant(BASELINE)], options, seed)


def _plan_compare(options: Mapping[str, Any], seed: int) -> Plan:
    recipes = rivals(Recipe.from_options(options), options)
    if len(recipes) < 2:
        raise InputError("There is nothing to compare. Add a variant, as in --vs prize_at=1.")
    return plan_variants([recipe.variant(name) for name, recipe in recipes.items()], options, seed)


def _axes(grid: Sequence[str]) -> dict[str, dict[str, Any]]:
    """For each key, its values by the way that they are written."""
    axes: dict[str, dict[str, Any]] = {}
    for text in grid:
        left, equals, values = text.partition("=")
        if not equals or not values.strip():
            raise InputError(f"Cannot read {quoted(text)}. Write KEY=VALUES, as in players=2..6 or prize_at=1,4.")
        key = key_form(left) if key_form(left) in PARTS else setting_name(left)
        if key in axes:
            raise InputError(f"{key} is swept twice. List all its values once, with commas between them.")
        if key in PARTS:
            axes[key] = {value: load_part(key, value) for value in split_list(values)}
        else:
            axes[key] = {format_value(value): value for value in parse_values(key, values)}
    if not axes:
        raise InputError("There is nothing to sweep. Name a setting and its values, as in players=2..6.")
    return axes


def _baseline_first(base: Recipe, variants: list[Variant]) -> list[Variant]:
    """If the baseline is itself impossible, as when only the grid supplies the players, the first variant stands in."""
    try:
        baseline = base.variant(BASELINE)
    except InputError:
        return variants
    baseline = next((variant for variant in variants if replace(variant, name=BASELINE) == baseline), baseline)
    return [baseline, *(variant for variant in variants if variant is not baseline)]


def _plan_sweep(options: Mapping[str, Any], seed: int) -> Plan:
    base, axes = Recipe.from_options(options), _axes(options.get("grid", []))
    check_size(math.prod(map(len, axes.values())), "Use fewer values.")
    variants: list[Variant] = []
    cells, skipped = {}, []
    for labels in itertools.product(*axes.values()):
        cell = dict(zip(axes, labels, strict=True))
        name = ",".join(f"{key}={label}" for key, label in cell.items())
        try:
            variant = base.changed({key: axes[key][label] for key, label in cell.items()}).variant(name)
        except InputError as error:
            skipped.append({"name": name, "reason": str(error)})
            continue
        cells[name] = cell
        variants.append(variant)
    if not cells:
        raise InputError(f"Every combination is impossible. The first, {skipped[0]['name']}: {skipped[0]['reason']}")
    plan = plan_variants(_baseline_first(base, variants), options, seed)
    plan.design |= {"grid": {key: list(values) for key, values in axes.items()}, "cells": cells, "skipped": skipped}
    plan.view |= ranking_view(str(options.get("rank", "seat_spread")), plan.arms)
    return plan


def ranking_view(text: str, arms: Sequence[Arm]) -> dict[str, Any]:
    """`METRIC` ranks the lowest first, and `-METRIC` the highest."""
    players = max(arm.variant.rules.players for arm in arms)
    return {"rank": metric_name(text.strip().removeprefix("-"), players), "highest_first": text.strip().startswith("-")}


def _with_decks(stored: Stored, summary: Summary, told: Sequence[str]) -> Summary:
    if decks := read_decks(stored):
        summary["decks"] = decks
        summary["findings"] += [sentence for name in told for sentence in wording.deck_sentences(decks, name)]
    return summary


def _summarise_run(stored: Stored) -> Summary:
    entries = read_variants(stored)
    if not entries:
        return {"games": 0, "metrics": {}}
    manifest, entry = stored.manifest, entries[0]
    findings = wording.run_findings(entry, manifest.arms[0].variant.rules.to_dict(), manifest.view["seconds_per_move"])
    summary = {key: entry[key] for key in ("games", "metrics", "fairness", "histograms")}
    return _with_decks(stored, summary | {"findings": list(findings)}, [BASELINE])


def _summarise_compare(stored: Stored) -> Summary:
    entries = read_variants(stored)
    told = entries[1 : 1 + _MOST_TOLD]
    findings = [wording.change_sentence(entry, entries[0]) for entry in told]
    return _with_decks(stored, {"variants": entries, "findings": findings}, [entry["name"] for entry in told[:4]])


def _summarise_sweep(stored: Stored) -> Summary:
    entries, design, view = read_variants(stored), stored.manifest.design, stored.manifest.view
    name, sign = view["rank"], -1 if view["highest_first"] else 1
    ranked = sorted(entries, key=lambda e: sign * e["metrics"][name]["value"] if name in e["metrics"] else math.inf)
    for rank, entry in enumerate(ranked, 1):
        entry |= {"rank": rank, "cell": design["cells"].get(entry["name"])}
    scored = [entry for entry in ranked if name in entry["metrics"]]
    findings = []
    if len(scored) > 1:
        label, unit, _ = metric(name)
        best, worst = (f"{e['name']} at {written(e['metrics'][name], unit)}" for e in (scored[0], scored[-1]))
        order = f"{best} ranks first of {len(scored):,}, and {worst} ranks last"
        if scored[0]["metrics"][name]["value"] == scored[-1]["metrics"][name]["value"]:
            order = f"all {len(scored):,} variants tie at {written(scored[0]['metrics'][name], unit)}"
        findings.append(f"By {label.lower()}, {order}.")
        fair = [entry["name"] for entry in ranked if entry["fairness"]["verdict"] == "fair"]
        such_as = f", such as {fair[0]}" if fair else ""
        findings.append(f"The seats are shown to be fair in {len(fair):,} of {len(entries):,} variants{such_as}.")
    told = [entry for entry in scored[:3] if "differences" in entry]
    summary = {
        "variants": entries[:1] + [entry for entry in ranked if "differences" in entry],
        "grid": design["grid"],
        "skipped": design["skipped"],
        "ranked_by": name,
        "highest_first": view["highest_first"],
        "findings": findings + [wording.change_sentence(entry, entries[0]) for entry in told],
    }
    return _with_decks(stored, summary, [entry["name"] for entry in told[:1]])


_SHARED = ("precision", "decks")
RUN = Kind("run", _SHARED, _plan_run, _summarise_run, conduct, games=1_000_000, slow_games=1000, keep="rounds")
COMPARE = Kind(
    "compare", (*_SHARED, "vs"), _plan_compare, _summarise_compare, conduct, games=1_000_000, slow_games=1000
)
SWEEP = Kind("sweep", (*_SHARED, "grid", "rank"), _plan_sweep, _summarise_sweep, conduct)
