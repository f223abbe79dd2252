"""The templates of HTML pages, in which users' text is escaped."""

from __future__ import annotations

from pathlib import Path

import jinja2
from markupsafe import Markup

from spiaggia.errors import InputError

_SIGNATURE = '<meta name="generator" content="spiaggia">'


def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("spiaggia.present"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["signature"] = Markup(_SIGNATURE)
    return environment


def check_html_name(path: Path, what: str, otherwise: str) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{what} is an HTML page, so end '{path}' in .html. {otherwise}")


def is_report(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _SIGNATURE.encode() in file.read(300)
    except OSError:
        return False
