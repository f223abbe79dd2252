"""A summary as Markdown, in which every name stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from spiaggia.report.sections import Section, Summary, heading, sections
from spiaggia.report.titles import title

# An underscore between letters is plain already. The last two would start a link on GitHub.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])(?= |$|[-=])")


def escaped(text: str) -> str:
    """One line that Markdown shows as it is, in a paragraph, a heading, a list or a cell."""
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"


def section_table(section: Section) -> str:
    """The table alone, without the section's title and note, and with no newline at its end."""
    return "\n".join([_row(section.header), "|" + "---|" * len(section.header), *map(_row, section.rows)])


def _blocks(summary: Summary) -> Iterator[str]:
    yield f"# Tipi da spiaggia: {title(summary).lower()}"
    yield escaped(heading(summary))
    yield from (f"> {escaped(warning)}" for warning in summary["warnings"])
    yield "## Findings"
    yield "\n".join(f"- {escaped(finding)}" for finding in summary["findings"]) or "There are no findings yet."
    for section in sections(summary):
        yield from (f"## {escaped(section.title)}", section_table(section), escaped(section.note))
    if summary["notes"]:
        yield from ("## Notes", *map(escaped, summary["notes"]))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", summary["command"]))])
    yield from ("## Make it again", f"{fence}sh\n{summary['command']}\n{fence}")


def summary_markdown(summary: Summary) -> str:
    return "\n\n".join(filter(None, _blocks(summary))) + "\n"
