"""Rules files and presets, and the TOML reader that study and weight files share."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.rules import SETTINGS, Rules, parse_settings
from spiaggia.game.settings import key_form, quoted
from spiaggia.game.text_files import decode, read_bytes

_PRESETS = Path(__file__).with_name("presets")
_SECTIONS = "for_players"
_MOST_MENDED_LINES = 100
_MOST_NESTING = 20
_LOOKALIKES = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
_BARE_WORD = re.compile(r"^(\s*[\w.-]+\s*=\s*)([A-Za-z][\w:-]*)(?=\s*(#|$))")
_STRING_OR_SWITCH = re.compile(r""""[^"]*"|'[^']*'|\b(true|false)\b""", re.IGNORECASE)


@dataclass(frozen=True)
class RulesFile:
    """The settings of a rules file: those for every game, and those for one number of players."""

    name: str = "printed"
    settings: Mapping[str, Any] = field(default_factory=dict)
    for_players: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)

    def rules(self, overrides: Mapping[str, object] | None = None) -> Rules:
        """The file's settings, then its section for the final number of players, then the overrides."""
        changes = parse_settings(overrides or {})
        players = {"players": SETTINGS["players"].default, **self.settings, **changes}["players"]
        return Rules(**{**self.settings, **self.for_players.get(players, {}), **changes})

    @classmethod
    def from_table(cls, name: str, table: Mapping[str, Any]) -> RulesFile:
        """Check a table as `read_toml` returns it."""
        settings = {key: value for key, value in table.items() if key != _SECTIONS}
        for key, value in settings.items():
            if isinstance(value, dict):
                raise InputError(
                    f"Unknown section [{key}]. Put settings at the top of the file, or under [{_SECTIONS}.N] "
                    "for N players only."
                )
        sections = table.get(_SECTIONS, {})
        if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
            raise InputError(f"Name a number of players in each section, as in [{_SECTIONS}.3].")
        return cls(name, parse_settings(settings), dict(_section(*section) for section in sections.items()))


def _section(count: str, table: Mapping[str, object]) -> tuple[int, dict[str, Any]]:
    try:
        players, settings = parse_settings({"players": count})["players"], parse_settings(table)
        if "players" in settings:
            raise InputError("players cannot be set in a section. Move it to the top of the file.")
        Rules(players=players, **settings)
    except InputError as error:
        raise InputError(f"in [{_SECTIONS}.{count}]: {error}") from None
    return players, settings


def presets() -> dict[str, str]:
    """The shipped presets by name, each with the first line of its opening comment."""
    return {
        path.stem: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for path in sorted(_PRESETS.glob("*.toml"))
    }


def load_settings(source: str | Path) -> RulesFile:
    """Read a rules file, or a preset by name. `./NAME` reads a file that is named like a preset."""
    path, known = Path(source), presets()
    if str(source).lower() in known:
        path = _PRESETS / f"{str(source).lower()}.toml"
    elif re.fullmatch(r"[\w-]{0,60}", str(source)) and not path.is_file():
        hint = did_you_mean(str(source), known) or f" The presets are: {', '.join(known)}."
        raise InputError(f"There is no preset or rules file {quoted(source)}.{hint}")
    table = read_toml(path)
    try:
        return RulesFile.from_table(path.stem, table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: str | Path) -> dict[str, Any]:
    """A TOML file as people type it, with every key in lower case and with underscores for dashes."""
    path = Path(path)
    lines = decode(read_bytes(path), path).split("\n")
    try:
        return _normal_keys(_parse(lines))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(lines: list[str]) -> dict[str, Any]:
    """Parse, mending only the lines that TOML refuses, so that a valid file always means what it says."""
    for _ in range(_MOST_MENDED_LINES):
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"at line (\d+)", str(error))
            row = int(found[1]) - 1 if found else len(lines) - 1
            reason = str(error).partition(" (at ")[0][:100]
        except (ValueError, RecursionError):
            raise InputError("a value is too long or too deeply nested. Shorten it.") from None
        mended = _mend(lines[row])
        if mended == lines[row]:
            break
        lines[row] = mended
    cure = "Give each key once." if "overwrite" in reason else 'Write lines such as players = 3 or play = "optional".'
    raise InputError(f"line {row + 1}, {quoted(lines[row].strip())}, is not valid TOML ({reason}). {cure}")


def _mend(line: str) -> str:
    """Straighten a word processor's quotes, lower True and False, and put quotes round a bare word."""
    line = _STRING_OR_SWITCH.sub(lambda match: match[0].lower() if match[1] else match[0], line.translate(_LOOKALIKES))
    return _BARE_WORD.sub(lambda match: match[0] if match[2] in ("true", "false") else f'{match[1]}"{match[2]}"', line)


def _normal_keys(value: Any, depth: int = 0) -> Any:
    if depth > _MOST_NESTING:
        raise InputError("a value is too deeply nested. Flatten it.")
    if isinstance(value, list):
        return [_normal_keys(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for key, item in value.items():
        if key_form(key) in table:
            raise InputError(f"{quoted(key_form(key))} is given twice. Keep one.")
        table[key_form(key)] = _normal_keys(item, depth + 1)
    return table


def rules_toml(rules: Rules, only_changes: bool = False) -> str:
    """A rules file with a comment above each setting: all of them, or those that differ from the defaults."""
    blocks = ["# Rules for Tipi da spiaggia. Use them with: spiaggia run --rules FILE"]
    values = rules.to_dict()
    for name in rules.differences() if only_changes else SETTINGS:
        setting = SETTINGS[name]
        allowed = setting.allowed.replace("none", "[]")
        blocks.append(f"# {setting.help}\n# Values: {allowed}\n{name} = {json.dumps(values[name])}")
    return "\n\n".join(blocks) + "\n"
