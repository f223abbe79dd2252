"""The rows of the tables that are made from a summary. An estimate takes three columns: X, X_low and X_high."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from spiaggia.bots.ranking import WEIGHTS
from spiaggia.game.rules import format_value

Summary = dict[str, Any]
Row = dict[str, Any]
_OF_CARD = ("captured", "blocks", "opening_effect")


def _wide(estimates: Mapping[str, Any]) -> Row:
    ends = (("", "value"), ("_low", "low"), ("_high", "high"))
    return {name + suffix: one[end] if one else None for name, one in estimates.items() for suffix, end in ends}


def _ends(estimate: Mapping[str, Any]) -> Row:
    return {end: float(estimate[end]) for end in ("value", "low", "high")}


def _some(entry: Summary, *names: str) -> Row:
    return {name: entry[name] for name in names}


def _setting(value: Any) -> Any:
    return value if isinstance(value, int | str) else format_value(value)


def _step_estimates(step: Summary) -> Row:
    return _some(step, "win_share", "doublings") | {f"from_{name}": part for name, part in step["sources"].items()}


def _goal_estimates(trial: Summary) -> Row:
    return {goal["metric"]: goal["estimate"] for goal in trial["goals"]}


def _variants(summary: Summary) -> Iterator[Row]:
    entries = summary["variants"]
    changed = dict.fromkeys(name for entry in entries for name in entry["changes"] if name != "players")
    metrics = max((entry["metrics"] for entry in entries), key=len)
    for entry in entries:
        yield {
            "variant": entry["name"],
            **({"rank": entry["rank"]} if "rank" in entry else {}),
            **_some(entry, "games", "players"),
            # `tipo_points` and its like name both a setting and a metric.
            **{f"set_{name}": _setting(entry["changes"].get(name, summary["rules"][name])) for name in changed},
            "bots": ",".join(entry["bots"]),
            "deck": entry["deck"],
            "seats": entry["fairness"]["verdict"],
            **_wide({name: entry["metrics"].get(name) for name in metrics}),
        }


def _differences(summary: Summary) -> Iterator[Row]:
    baseline, *others = summary["variants"]
    for entry in others:
        for name, estimate in entry["differences"].items():
            about = {"variant": entry["name"], "baseline": baseline["name"], "metric": name}
            yield {**about, **_ends(estimate), "clear": name in entry["clear"]}


def _decks(summary: Summary) -> Iterator[Row]:
    decks = summary.get("decks", {"findings": []})
    for finding in decks["findings"]:
        for deck, estimate in zip(decks["drawn"], finding["by_deck"], strict=True):
            about = {"deck": deck["name"], **_some(deck, "family", "games")}
            yield about | _some(finding, "variant", "metric", "difference") | _ends(estimate)


def _cards(summary: Summary) -> Iterator[Row]:
    for card in summary["cards"]:
        corners = {f"corner{number}": figure for number, figure in enumerate(card["corners"], 1)}
        face = {"series": card["series"] or None, "centre": card["centre"], **corners, "photo": card["photo"] or None}
        yield _some(card, "card") | face | _wide(_some(card, *_OF_CARD))


def _figures(summary: Summary) -> Iterator[Row]:
    for figure in summary["figures"]:
        yield _some(figure, "figure", "joker", "centres", "corners") | _wide(_some(figure, *_OF_CARD))


def _bots(summary: Summary) -> Iterator[Row]:
    for bot in summary["bots"]:
        yield {"bot": bot["name"], **_some(bot, "rank", "share_of_all_wins"), **_wide(_some(bot, "win_share", "score"))}


def _head_to_head(summary: Summary) -> Iterator[Row]:
    for bot in summary["bots"]:
        for rival, estimate in bot["head_to_head"].items():
            yield {"bot": bot["name"], "against": rival, **_ends(estimate)}


def _ladder(summary: Summary) -> Iterator[Row]:
    for ladder in summary["ladders"]:
        for step in ladder["steps"]:
            about = {"variant": ladder["name"], **_some(step, "bot", "against"), **_some(ladder, "fair_share")}
            yield about | _wide(_step_estimates(step))


def _trials(summary: Summary) -> Iterator[Row]:
    for number, trial in enumerate(summary["trials"], 1):
        about = {"trial": number, "variant": trial["name"], "changes": len(trial["changes"])}
        yield about | _some(trial, "games", "miss") | _wide(_goal_estimates(trial))


def _weights(summary: Summary) -> Iterator[Row]:
    for name, value in summary["weights"].items():
        start = summary["starting_weights"][name]
        yield {"weight": name, "start": start, "trained": value, "meaning": WEIGHTS[name]["meaning"]}


def _tidy(about: str, name: str, estimates: Mapping[str, Any], **others: str) -> Iterator[Row]:
    blank = dict.fromkeys(("against", "variant", "deck"))
    for metric, estimate in estimates.items():
        if estimate:
            yield {"about": about, "name": name, **blank, **others, "metric": metric, **_ends(estimate)}


def _parts(summary: Summary) -> Iterator[Iterator[Row]]:
    variants = summary.get("variants") or [{"name": "baseline", "metrics": summary.get("metrics", {})}]
    baseline = variants[0]["name"]
    for entry in variants:
        yield _tidy("variant", entry["name"], entry["metrics"])
        yield _tidy("difference", entry["name"], entry.get("differences", {}), against=baseline)
    for about in ("card", "figure"):
        for entry in summary.get(f"{about}s", ()):
            yield _tidy(about, str(entry[about]), _some(entry, *_OF_CARD))
    for bot in summary["bots"] if summary["kind"] == "tournament" else ():
        yield _tidy("bot", bot["name"], _some(bot, "win_share", "score"))
        for rival, estimate in bot["head_to_head"].items():
            yield _tidy("bot", bot["name"], {"head_to_head": estimate}, against=rival)
    for ladder in summary.get("ladders", ()):
        yield _tidy("variant", ladder["name"], _some(ladder, "depth"))
        yield _tidy("difference", ladder["name"], {"depth": ladder.get("depth_difference")}, against=baseline)
        for step in ladder["steps"]:
            yield _tidy("bot", step["bot"], _step_estimates(step), against=step["against"], variant=ladder["name"])
    if winner := summary.get("winner"):
        yield _tidy("winner", winner["name"], winner["metrics"] | _goal_estimates(winner))
        for about in ("trade_off", "trial"):
            yield from (_tidy(about, trial["name"], _goal_estimates(trial)) for trial in summary[f"{about}s"])
    for result in summary.get("results", ()):
        yield _tidy("bot", "trained", _some(result, "win_share"), against=result["against"])
    for row in _decks(summary):
        about, against = ("difference", {"against": baseline}) if row["difference"] else ("variant", {})
        yield _tidy(about, row["variant"], {row["metric"]: row}, deck=row["deck"], **against)


def _summary(summary: Summary) -> Iterator[Row]:
    return itertools.chain.from_iterable(_parts(summary))


ROWS: dict[str, Callable[[Summary], Iterator[Row]]] = {
    "summary": _summary, "variants": _variants, "differences": _differences, "decks": _decks, "cards": _cards,
    "figures": _figures, "bots": _bots, "head_to_head": _head_to_head, "ladder": _ladder, "trials": _trials,
    "weights": _weights,
}  # fmt: skip
OF_KIND: dict[str, tuple[str, ...]] = {
    "run": (), "compare": ("variants", "differences"), "sweep": ("variants", "differences"),
    "cards": ("cards", "figures"), "tournament": ("bots", "head_to_head"), "ladder": ("ladder",), "tune": ("trials",),
    "train": ("weights",),
}  # fmt: skip
