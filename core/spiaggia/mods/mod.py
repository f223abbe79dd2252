"""A mod, and the values of its parameters."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.game.settings import Setting
from spiaggia.json_types import Json
from spiaggia.mods.calls import Calls, calls_in
from spiaggia.typed_text import key_form

MAX_MODS, MAX_PARAMETERS, MAX_PARAMETER = 8, 16, 1_000_000
MAX_TAGS = 32  # that one mod asks about
MAX_ACTIONS = MAX_QUESTIONS = 100  # in one call of a hook
MAX_WASHES = 100  # in a round; any more do nothing
MAX_MOD_POINTS = 10_000  # for a seat in a round, either way
MAX_ITEMS = 1_000_000  # in a list
MAX_POWER, MAX_RANDOM = 1000, 65_536


class Code(NamedTuple):
    """All of a mod that is compiled."""

    source: str
    constants: str
    bindings: str

    def may_be(self, other: Code) -> bool:
        """Whether the two are equal. An empty `bindings` matches any."""
        return self[:2] == other[:2] and len({self.bindings, other.bindings} - {""}) <= 1


@dataclass(frozen=True)
class Mod:
    """`constants` and `bindings` are hashes of what its top level gave, which may come from outside its source.

    `bindings` is empty in the folders of releases that compiled mods without guards. A mod from a stored folder is
    not `trusted` without --load-mods, and then nothing runs its code.
    """

    name: str
    source: str
    constants: str
    bindings: str
    parameters: tuple[tuple[str, int], ...]
    meaning: str = field(default="", compare=False)  # its docstring
    file: str = field(default="", compare=False)  # for messages
    trusted: bool = field(default=False, compare=False)

    @property
    def code(self) -> Code:
        return Code(self.source, self.constants, self.bindings)

    @property
    def calls(self) -> Calls:
        return calls_in(self.source)

    @property
    def settings(self) -> dict[str, int]:
        """The parameters, under the keys that `--set` takes."""
        return {f"{self.name}.{key_form(name)}": value for name, value in self.parameters}

    @property
    def rule(self) -> str:
        """The first paragraph of the mod's docstring, with the parameters filled in."""
        return self.filled(self.meaning.partition("\n\n")[0])

    @property
    def italian_rule(self) -> str:
        """The docstring's paragraph that begins `Italiano:`, if there is one."""
        found = re.search(r"^\s*Italiano:(.*?)(?:\n\s*\n|\Z)", self.meaning, re.MULTILINE | re.DOTALL)
        return self.filled(found[1]) if found else ""

    def filled(self, text: str) -> str:
        """The text on one line, with each `{NAME}` replaced by that parameter's value."""
        values = dict(self.parameters)
        words = re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)
        words = re.sub(
            r"\b(\d+)( \w+)\(s\)", lambda found: found[1] + found[2] + ("" if found[1] == "1" else "s"), words
        )
        return " ".join(words.split())

    def changed(self, settings: Mapping[str, object]) -> Mod:
        pairs = zip(self.parameters, self.settings, strict=True)
        values = ((name, parameter_setting(key).parse(settings.get(key, value))) for (name, value), key in pairs)
        return replace(self, parameters=tuple(values))  # type: ignore[arg-type]

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "source": self.source,
            "constants": self.constants,
            "bindings": self.bindings,
            "parameters": dict(self.parameters),
            "meaning": self.meaning,
        }

    @classmethod
    def from_json(cls, stored: Json) -> Mod:
        parameters, name = tuple(stored["parameters"].items()), stored["name"]
        if not re.fullmatch(r"\w+", name):  # it becomes a file's name
            raise ValueError("a mod's name is not valid")
        code = Code(stored["source"], stored["constants"], stored.get("bindings", ""))
        return cls(name, *code, parameters, stored["meaning"], f"{name}.py")


def is_parameter(key: object) -> bool:
    """Whether a key is like `MOD.PARAMETER`, and not a setting of the rules."""
    return "." in str(key)


def parameter_setting(key: str) -> Setting:
    return Setting(key, 0, "A mod's parameter.", low=-MAX_PARAMETER, high=MAX_PARAMETER)


def parameters_of(mods: Sequence[Mod]) -> dict[str, int]:
    return {key: value for mod in mods for key, value in mod.settings.items()}


def with_parameters(mods: Sequence[Mod], settings: Mapping[str, object]) -> tuple[Mod, ...]:
    """Give the mods the parameters among `settings`, and refuse any that no mod has."""
    known = parameters_of(mods)
    for key in filter(is_parameter, settings):
        if key not in known:
            listed = f" The parameters are: {', '.join(known)}." if known else " Add its mod with --mod."
            raise InputError(
                f"No mod in play has the parameter {quoted(key)}.{did_you_mean(key[:99], known) or listed}"
            )
    return tuple(mod.changed(settings) for mod in mods)
