"""`spiaggia rules`: the settings and presets, or a rules file to start from."""

import shutil
import textwrap
from typing import Annotated, Any

import typer

from spiaggia.errors import InputError
from spiaggia.game.parsing import parse_assignments
from spiaggia.game.rules import SETTINGS, Rules, format_value
from spiaggia.game.rules_files import RulesFile, load_settings, presets, rules_toml
from spiaggia_cli.flags import Json
from spiaggia_cli.terminal import say, say_json, say_table


def rules(
    source: Annotated[
        str | None, typer.Option("--rules", metavar="FILE|PRESET", help="Start from a rules file or a preset.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated.")
    ] = None,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print a rules file to start from.")] = False,
    as_json: Json = False,
) -> None:
    """List the settings, with defaults, ranges and meanings."""
    if as_toml and as_json:
        raise InputError("--toml and --json are two formats. Choose one.")
    overrides = parse_assignments(",".join(changes)) if changes else {}
    chosen = (RulesFile() if source is None else load_settings(source)).rules(overrides)
    if as_toml:
        say(rules_toml(chosen).rstrip())
    elif as_json:
        say_json(_document(chosen))
    else:
        _show(chosen)


def _document(chosen: Rules) -> dict[str, Any]:
    settings = []
    for name, setting in SETTINGS.items():
        described = {"name": name, "value": getattr(chosen, name), "default": setting.default, "help": setting.help}
        if isinstance(setting.default, bool | str):
            settings.append({**described, "choices": setting.choices or (setting.default, not setting.default)})
        else:
            settings.append({**described, "low": setting.low, "high": setting.high})
    return {"rules": chosen.to_dict(), "changed": chosen.differences(), "settings": settings, "presets": presets()}


def _show(chosen: Rules) -> None:
    changed = chosen.differences()
    indent = " " * (max(map(len, SETTINGS)) + 2)
    width = max(shutil.get_terminal_size().columns, 60)
    for name, setting in SETTINGS.items():
        default = f"default {format_value(setting.default)}"
        value = f"SET TO {format_value(changed[name])}; {default}" if name in changed else default
        say(f"{name:{len(indent)}}{value} ({setting.allowed})")
        say(textwrap.fill(setting.help, width, initial_indent=indent, subsequent_indent=indent))
    say()
    say_table(("Preset", "Meaning"), presets().items())
    say()
    say("Change a setting with --set KEY=VALUE, or many with --rules FILE or PRESET.")
    say("For a file to start from: spiaggia rules --toml > my-rules.toml")
