"""A study as the user asked for it: as a command line, and as a TOML file that runs it again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from spiaggia.bots import make_bot
from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules, format_value
from spiaggia.game.rules_files import read_toml
from spiaggia.game.settings import quoted
from spiaggia.runs.shell import shell_line
from spiaggia.studies.kind import Kind
from spiaggia.studies.kinds import KINDS
from spiaggia.studies.options import MACHINE_OPTIONS, Options, choice, flag
from spiaggia.studies.recipe import native, texts, typed

_LISTS = ("vs", "grid", "goal", "allow")
_OF_SOME_KINDS = ("precision", "decks")
_IN_FILES = ("out", "threads", "engine")  # of the options that change no result
_NICKNAMES = {"set": "settings", "goals": "goal", "kind": "study", "command": "study"}
DECK_COPY = "input-deck.csv"


def _axis(key: str, values: Any) -> str:
    """A sweep's axis as it is typed."""
    values = native(values)
    listed = isinstance(values, Sequence) and not isinstance(values, str)
    return f"{key}={','.join(map(typed, values)) if listed else typed(values)}"


def checked_options(kind: Kind, given: Mapping[str, Any]) -> dict[str, Any]:
    """Without the options that are not given, and with lists and rules in the form in which they are typed."""
    options = {name: native(value) for name, value in given.items() if value is not None}
    known = [name for name in Options.__annotations__ if name not in _OF_SOME_KINDS] + list(kind.options)
    for name in options:
        if name not in known:
            hint = did_you_mean(name[:60], known) or " Settings of the game go under settings."
            raise InputError(f"{kind.name} has no option {quoted(name)}.{hint}")
    if not isinstance(options.get("out", ""), str | os.PathLike):
        raise InputError(f"out must name one folder, not {quoted(options['out'])}.")
    for name in ("grid", "allow"):
        if isinstance(options.get(name), Mapping):
            options[name] = [_axis(key, values) for key, values in options[name].items()]
    if isinstance(options.get("rules"), Rules):
        shorts = {name: options[name] for name in ("players", "rounds") if name in options}
        options["settings"] = options.pop("rules").changed({**shorts, **options.get("settings", {})}).differences()
    return options | {name: texts(options[name], flag(name)) for name in _LISTS if name in options}


def _plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that decide the results, as text, numbers and lists."""
    plain = {}
    for name, value in options.items():
        if name == "bots" and not isinstance(value, str):
            bots = value if isinstance(value, Sequence) else [value]
            value = ",".join(bot if isinstance(bot, str) else make_bot(bot).name for bot in bots)
        elif name == "settings":
            value = {key: item if isinstance(item, str | int) else typed(item) for key, item in value.items()}
        if name not in MACHINE_OPTIONS and value not in ({}, []):
            plain[name] = value if isinstance(value, str | int | float | list | dict | Deck) else str(value)
    return plain


def _words(kind: Kind, options: Mapping[str, Any]) -> Iterator[str]:
    yield from ("spiaggia", kind.name, *options.get("grid", []))
    for name, value in options.items():
        if name == "settings":
            yield from (word for key, item in value.items() for word in ("--set", f"{key}={format_value(item)}"))
        elif name != "grid":
            yield from (
                word for item in (value if isinstance(value, list) else [value]) for word in (flag(name), str(item))
            )


def _names_a_file(plain: Mapping[str, Any]) -> bool:
    named = str([plain.get(name) for name in ("rules", "deck", "bots", "vs", "grid", "against")])
    return bool(re.search(r"[./:]", re.sub(r"\d\.\.\d|search:", "", named)))


def command_line(kind: Kind, options: Mapping[str, Any], folder: Path, directory: Path) -> str:
    """Files are found from `directory`. A deck that was given as an object is named by its copy in `folder`."""
    plain = _plain(options)
    if isinstance(plain.get("deck"), Deck):
        plain["deck"] = folder / DECK_COPY
    line = shell_line(list(_words(kind, plain)))
    elsewhere = _names_a_file(plain) and directory.resolve() != Path.cwd()
    return f"{shell_line(['cd', os.path.normpath(directory)])} && {line}" if elsewhere else line


def study_toml(kind: Kind, options: Mapping[str, Any], folder: Path) -> str:
    """For a file in `folder`."""
    plain = _plain(options)
    if isinstance(plain.get("deck"), Deck):
        plain["deck"] = str(folder / DECK_COPY)
    try:
        directory = Path(os.path.relpath(Path.cwd(), folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        directory = str(Path.cwd())
    place = {"directory": directory} if _names_a_file(plain) and directory != "." else {}
    table = {"study": kind.name, **place, **plain}
    return "# Run this with: spiaggia study FILE\n" + tomli_w.dumps(table)


def read_study(path: Path) -> tuple[Kind, dict[str, Any], Path]:
    """The kind, its options, and the directory in which the files that they name are found."""
    table = {_NICKNAMES.get(key, key): value for key, value in read_toml(path).items()}
    try:
        if "study" not in table:
            raise InputError(f'it does not say what to run. Add a line such as study = "sweep" ({", ".join(KINDS)}).')
        kind = KINDS[choice(table, "study", "", list(KINDS))]
        directory = path.parent / str(table.get("directory", "."))
        if "\0" in str(directory) or not directory.is_dir():
            raise InputError(
                f"its directory {quoted(table['directory'])} does not exist. Correct that line, or delete it."
            )
        options = {key: value for key, value in table.items() if key not in ("study", "directory")}
        for name in MACHINE_OPTIONS:
            if name in options and name not in _IN_FILES:
                raise InputError(f"{name} cannot be set in a study file. Delete that line.")
        return kind, checked_options(kind, options), directory
    except InputError as error:
        raise InputError(f"{path}: {str(error).replace('--study', 'study')}") from None
