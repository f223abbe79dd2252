"""A page as lines for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from spiaggia.present.blocks import MOST_BRIEF_ROWS, Bars, Listing, Page
from spiaggia.present.text import columns, terminal_width, wrapped

_BAR, _INDENT = 24, "  "


def _bars(bars: Bars, unicode: bool) -> tuple[str, list[str]]:
    """A heading, and bars from zero: solid up to the interval, shaded across it, with a line at the fair share."""
    solid, shaded, line = "█░│" if unicode else "#-|"
    full = max(1.2 * bars.fair_share, *(share.high for share in bars.shares))
    mark = round(_BAR * bars.fair_share / full)
    drawn = []
    for share in bars.shares:
        low, across = round(_BAR * share.low / full), round(_BAR * (share.high - share.low) / full)
        bar = (solid * low + shaded * across).ljust(_BAR)[:_BAR]
        drawn.append(bar[:mark] + line + bar[mark:])
    return "fair".rjust(mark + 3), drawn


def _fitted(header: Sequence[str], rows: Sequence[Sequence[str]], align: str, width: int) -> list[str]:
    """Aligned lines. If they are too wide, each long name in the first column gets a line of its own."""
    lines = list(columns(header, rows, align))
    excess = max(map(len, lines)) - width
    if excess <= 0 or align[0] == "r":  # a first column on the right holds numbers, not names
        return lines
    both = (header, *rows)
    room = max(len(row[0]) for row in both) - excess
    if room < 0:  # the other columns are too wide by themselves
        return lines
    first, *others = ([row[0] if len(row[0]) <= room else "", *row[1:]] for row in both)
    fitted = []
    for row, line in zip(both, columns(first, others, align), strict=True):
        fitted += [line] if len(row[0]) <= room else [wrapped(row[0]), line]
    return fitted


def _table_lines(listing: Listing, unicode: bool, most: int | None, indent: str = "") -> Iterator[str]:
    header, rows = list(listing.header), [list(row) for row in listing.rows[:most]]
    numeric = [
        name != "95% interval" and all(re.match(r"[-+]?\d|$", row[n]) and "(" not in row[n] for row in rows)
        for n, name in enumerate(header)
    ]
    if listing.bars:
        label, bars = _bars(listing.bars, unicode)
        header.insert(1, label)
        numeric.insert(1, False)
        for row, bar in zip(rows, bars, strict=False):
            row.insert(1, bar)
    align = "".join("r" if right else "l" for right in numeric)
    below = [listing.subheader, *rows] if listing.subheader else rows
    yield from (indent + line for line in _fitted(header, below, align, terminal_width() - len(indent)))
    if len(listing.rows) > len(rows):
        yield f"...and {len(listing.rows) - len(rows):,} more, which --all prints."
    if listing.note:
        yield wrapped(listing.note, indent)


def _listing_lines(listing: Listing, unicode: bool, most: int | None) -> Iterator[str]:
    yield ""
    if listing.title and listing.title != listing.header[0]:
        yield wrapped(listing.title)
    yield from _table_lines(listing, unicode, most)


def _finding_lines(findings: Sequence[str | Listing], unicode: bool) -> Iterator[str]:
    """A sentence with a listing is set apart from those around it."""
    for place, finding in enumerate(findings):
        if isinstance(finding, Listing):
            yield from _table_lines(finding, unicode, None, _INDENT)
            continue
        if not place or any(isinstance(near, Listing) for near in findings[place - 1 : place + 2]):
            yield ""
        yield wrapped(finding, "- ")


def page_lines(page: Page, unicode: bool, *, in_full: bool) -> Iterator[str]:
    shown, most = (page, None) if in_full else (page.brief, MOST_BRIEF_ROWS)
    yield wrapped(shown.heading)
    for warning in page.warnings:
        yield from ("", wrapped(warning))
    if page.scorecard:
        yield from _listing_lines(page.scorecard, unicode, most)
        if in_full:
            yield wrapped(page.scorecard.fine_print)
    yield from _finding_lines(shown.findings, unicode)
    for listing in shown.listings:
        yield from _listing_lines(listing, unicode, most)
    for number, note in enumerate(shown.notes):
        if in_full or number == 0:  # a brief keeps its notes together
            yield ""
        yield wrapped(note)
    yield ""
    if not in_full and page.listings != page.brief.listings:
        yield "Add --all for every metric."
    yield from page.whereabouts
