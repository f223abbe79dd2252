"""Printing. Users' text passes through here, so that it can never act as markup or as an escape sequence."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """The text with its control characters spelled out."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def say(text: str = "") -> None:
    print(plain(text))


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr)


def say_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> None:
    """Print aligned columns. `align` has an `l` or an `r` for each column; columns beyond it go left."""
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = align.ljust(len(widths), "l")
    for line in lines if any(header) else lines[1:]:
        cells = (c.rjust(w) if side == "r" else c.ljust(w) for c, w, side in zip(line, widths, sides, strict=True))
        print("  ".join(cells).rstrip())
