"""A page as lines for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spiaggia.present.blocks import Bars, Listing, Page
from spiaggia.present.text import columns, wrapped

_BAR, _MOST_ROWS = 24, 64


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


def _listing_lines(listing: Listing, unicode: bool) -> Iterator[str]:
    header, rows = list(listing.header), [list(row) for row in listing.rows[:_MOST_ROWS]]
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
    yield from ("", listing.title)
    yield from columns(header, rows, "".join("r" if right else "l" for right in numeric))
    if len(listing.rows) > _MOST_ROWS:
        yield f"...and {len(listing.rows) - _MOST_ROWS:,} more, which --json and `spiaggia export` give."
    if listing.note:
        yield wrapped(listing.note)


def page_lines(page: Page, unicode: bool) -> Iterator[str]:
    yield wrapped(page.heading)
    for warning in page.warnings:
        yield from ("", wrapped(warning))
    if page.scorecard:
        yield from _listing_lines(page.scorecard, unicode)
    if page.findings:
        yield ""
    for finding in page.findings:
        yield wrapped(finding, "- ")
    for listing in page.listings:
        yield from _listing_lines(listing, unicode)
    for note in page.notes:
        yield from ("", wrapped(note))
    if page.whereabouts:
        yield from ("", *page.whereabouts)
