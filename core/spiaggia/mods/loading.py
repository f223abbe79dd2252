"""Loading mods from files, by name, and from stored folders."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable
from pathlib import Path

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.mods.identity import bindings_hash, constants_hash
from spiaggia.mods.mod import Code, Mod
from spiaggia.mods.module import ModModule
from spiaggia.sheets.text import decode, read_bytes
from spiaggia.typed_text import key_form

_SHIPPED = Path(__file__).with_name("shipped")
_modules: dict[Code, ModModule] = {}  # kept so that a mod's top level runs once for each loading


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.py"))


def _source_of(path: Path) -> str:
    return decode(read_bytes(path), path)


def _code_of(source: str, module: ModModule) -> Code:
    return Code(source, constants_hash(module), bindings_hash(module))


def load_mod(reference: object, directory: Path = Path()) -> Mod:
    """Load a shipped mod by name, or a file relative to `directory`. This runs the mod's top level."""
    if not isinstance(reference, str | os.PathLike) or "\0" in str(reference):
        raise InputError(f"A mod is a .py file or a shipped mod's name, not {quoted(reference)}.")
    text, names = str(reference).strip(), shipped_names()
    path = _SHIPPED / f"{key_form(text)}.py" if key_form(text) in names else directory / text
    if path.suffix.lower() != ".py":
        hint = did_you_mean(text[:60], names) or f" The shipped ones are: {', '.join(names)}."
        raise InputError(f"There is no mod {quoted(text)}. Name a .py file, or a shipped mod.{hint}")
    source, file = _source_of(path), path.name if path.parent == _SHIPPED else str(path)
    module = ModModule(source, file)
    name, meaning = re.sub(r"\W", "_", key_form(path.stem)), (ast.get_docstring(module.tree) or "").strip()
    if path.parent == _SHIPPED and path.with_suffix(".txt").exists():
        # Stored studies know a shipped mod by its source, so that never changes. Better words go beside it.
        meaning = path.with_suffix(".txt").read_text(encoding="utf-8").strip()
    mod = Mod(name, *_code_of(source, module), module.parameters, meaning, file, trusted=True)
    _modules[mod.code] = module
    return mod


def is_shipped(mod: Mod) -> bool:
    return any(mod.source == _source_of(path) for path in _SHIPPED.glob("*.py"))


def check_allowed(mods: Iterable[Mod]) -> None:
    """Refuse to run a stored mod without --load-mods, unless it is a shipped one."""
    for mod in mods:
        if not mod.trusted and not is_shipped(mod):
            raise InputError(
                f"Playing these games again means running the code of the mod '{mod.name}', which is stored in "
                "manifest.json. If you trust it, add --load-mods."
            )


def module_of(mod: Mod) -> ModModule:
    check_allowed([mod])
    if mod.code not in _modules:
        module = ModModule(mod.source, mod.file)
        if not mod.code.may_be(_code_of(mod.source, module)):
            raise InputError(
                f"The mod '{mod.name}' reads values from outside its file, and they are not those that it had when "
                "these games were begun. Restore them, or play the games again."
            )
        _modules[mod.code] = module
    return _modules[mod.code]
