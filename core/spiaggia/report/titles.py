"""What a page about each kind of study is called."""

from __future__ import annotations

from spiaggia.report.sections import Summary

_TITLES = {
    "run": "How the game plays",
    "compare": "Variants compared",
    "sweep": "A sweep of settings",
    "cards": "What each card does",
    "tournament": "A tournament of bots",
    "ladder": "How much skill pays",
    "tune": "A search for house rules",
    "train": "A trained bot",
}


def title(summary: Summary) -> str:
    return _TITLES[summary["kind"]]
