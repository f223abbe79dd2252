"""A study's summary on the terminal."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spiaggia_cli.terminal import say, say_json, say_table, warn

if TYPE_CHECKING:
    from spiaggia.report.sections import Section

_BAR, _MOST_ROWS = 24, 64


def say_wrapped(text: str, bullet: str = "") -> None:
    width = min(max(shutil.get_terminal_size().columns, 60), 110)
    indent = " " * len(bullet)
    say(
        textwrap.fill(
            text, width, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
        )
    )


def _bars(shares: Sequence[dict[str, float]], fair: float) -> list[str]:
    """From zero: solid up to the interval, shaded across it, with a line at the fair share."""
    solid, shaded, line = "█░│" if "utf" in (sys.stdout.encoding or "").lower() else "#-|"
    full = max(1.2 * fair, *(share["high"] for share in shares))
    mark = round(_BAR * fair / full)
    bars = []
    for share in shares:
        low, across = round(_BAR * share["low"] / full), round(_BAR * (share["high"] - share["low"]) / full)
        bar = (solid * low + shaded * across).ljust(_BAR)[:_BAR]
        bars.append(bar[:mark] + line + bar[mark:])
    return [*bars, ("fair".rjust(mark + 3))]


def _say_section(section: Section) -> None:
    header, rows = list(section.header), [list(row) for row in section.rows[:_MOST_ROWS]]
    numeric = [all(re.match(r"[-+]?\d|$", row[n]) and "(" not in row[n] for row in rows) for n in range(len(header))]
    if section.bars:
        *bars, label = _bars(section.bars, section.fair_share)
        header.insert(1, label)
        numeric.insert(1, False)
        for row, bar in zip(rows, bars, strict=False):
            row.insert(1, bar)
    say(f"\n{section.title}")
    say_table(
        header,
        rows,
        "".join("r" if right and "interval" not in name else "l" for right, name in zip(numeric, header, strict=True)),
    )
    if len(section.rows) > _MOST_ROWS:
        say(f"...and {len(section.rows) - _MOST_ROWS:,} more, which --json and `spiaggia export` give.")
    if section.note:
        say_wrapped(section.note)


def show(summary: dict[str, Any], as_json: bool) -> None:
    from spiaggia.report.sections import heading, sections

    for warning in summary["warnings"] if as_json else ():
        warn(warning)
    if as_json:
        say_json(summary)
        return
    say_wrapped(heading(summary))
    for warning in summary["warnings"]:
        say()
        say_wrapped(warning)
    if summary["findings"]:
        say()
    for finding in summary["findings"]:
        say_wrapped(finding, "- ")
    for section in sections(summary):
        _say_section(section)
    for note in summary["notes"]:
        say()
        say_wrapped(note)
    say(f"\nStored in {summary['folder']}")
    files = {name: Path(summary["folder"], file) for name, file in summary.get("files", {}).items()}
    if "rules" in files:
        say(f'Play the result with: spiaggia run --rules "{files["rules"]}" --deck "{files["deck"]}"')
    if "weights" in files:
        say(f'Play the result with: spiaggia run --bots "careful:{files["weights"]}"')
