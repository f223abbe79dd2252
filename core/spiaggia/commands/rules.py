"""`rules`: the settings and presets, or a rules file to start from."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping

from spiaggia.commands import Printout
from spiaggia.game.files.rules import RulesFile, load_settings, presets, rules_toml
from spiaggia.game.rules import SETTINGS, Rules, format_value
from spiaggia.json_types import Json
from spiaggia.present.text import columns, terminal_width


def describe(source: str | None, changes: Mapping[str, str], *, as_toml: bool) -> Printout:
    chosen = (RulesFile() if source is None else load_settings(source)).rules(changes)
    return Printout(lambda: rules_toml(chosen).splitlines() if as_toml else _lines(chosen), lambda: _document(chosen))


def _document(chosen: Rules) -> Json:
    settings = []
    for name, setting in SETTINGS.items():
        described = {"name": name, "value": getattr(chosen, name), "default": setting.default, "help": setting.help}
        if isinstance(setting.default, bool | str):
            settings.append({**described, "choices": setting.choices or (setting.default, not setting.default)})
        else:
            settings.append({**described, "low": setting.low, "high": setting.high})
    return {"rules": chosen.to_dict(), "changed": chosen.differences(), "settings": settings, "presets": presets()}


def _lines(chosen: Rules) -> Iterator[str]:
    changed = chosen.differences()
    indent = " " * (max(map(len, SETTINGS)) + 2)
    for name, setting in SETTINGS.items():
        default = f"default {format_value(setting.default)}"
        value = f"SET TO {format_value(changed[name])}; {default}" if name in changed else default
        yield f"{name:{len(indent)}}{value} ({setting.allowed})"
        yield textwrap.fill(setting.help, terminal_width(), initial_indent=indent, subsequent_indent=indent)
    yield ""
    yield from columns(("Preset", "Meaning"), presets().items())
    yield ""
    yield "Change a setting with --set KEY=VALUE, or many with --rules FILE or PRESET."
    yield "For a file to start from: spiaggia rules --toml > my-rules.toml"
