"""Printing. All text passes through `plain`, so that a user's names can never act as escape sequences."""

import json
import sys

from spiaggia.commands import Printout, plain


def say(text: str = "") -> None:
    print(plain(text))


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr)


def has_unicode() -> bool:
    return "utf" in (getattr(sys.stdout, "encoding", None) or "").lower()


def show(printout: Printout, as_json: bool = False) -> None:
    for warning in printout.json_warnings if as_json else printout.warnings:
        warn(warning)
    if as_json:
        print(json.dumps(printout.document(), indent=2, allow_nan=False))
    else:
        for line in printout.lines():
            say(line)
    if printout.failed:
        sys.exit(1)
