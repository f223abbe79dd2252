"""A page as Markdown, with users' names escaped."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from spiaggia.present.blocks import Listing, Page
from spiaggia.present.text import plain

# An underscore between letters needs no escape. `://` and `www.` would start a link on GitHub.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])(?= |$|[-=])")


def escaped(text: str) -> str:
    """One line that Markdown shows as it is, in a paragraph, a heading, a list or a cell."""
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", plain(" ".join(text.split()))))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"


def listing_markdown(listing: Listing) -> str:
    """The listing alone, without its title and note, and with no newline at its end."""
    header = [f"{name} ({what})" if what else name for name, what in zip_longest(listing.header, listing.subheader)]
    return "\n".join([_row(header), "|" + "---|" * len(header), *map(_row, listing.rows)])


def _listing_blocks(listing: Listing) -> tuple[str, ...]:
    return f"## {escaped(listing.title)}", listing_markdown(listing), escaped(listing.note), escaped(listing.fine_print)


def _blocks(page: Page) -> Iterator[str]:
    yield f"# Tipi da spiaggia: {page.title.lower()}"
    yield escaped(page.heading)
    yield from (f"> {escaped(warning)}" for warning in page.warnings)
    yield from _listing_blocks(page.scorecard) if page.scorecard else ()
    yield "## Findings"
    yield "\n".join(f"- {escaped(finding)}" for finding in page.findings) or "There are no findings yet."
    for listing in page.listings:
        yield from _listing_blocks(listing)
    if page.notes:
        yield from ("## Notes", *map(escaped, page.notes))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", page.command))])
    command = "\t".join(map(plain, page.command.split("\t")))  # a tab is harmless, and SQL may hold one
    yield from ("## Make it again", f"{fence}sh\n{command}\n{fence}")


def page_markdown(page: Page) -> str:
    return "\n\n".join(filter(None, _blocks(page))) + "\n"
