"""Reading the pages of docs/, so that their examples run as they are written."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def text(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language, heading=None):
    """The code blocks in a language: all of them, or those from a heading on."""
    part = text(page).partition(f"# {heading}\n")[2] if heading else text(page)
    return re.findall(rf"```{language}\n(.*?)```", part, re.DOTALL)


def rows(name, heading):
    """The cells of a section's table rows that start with code."""
    section = text(name).partition(f"# {heading}\n")[2].partition("\n#")[0]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in section.splitlines() if line[:3] == "| `"]
