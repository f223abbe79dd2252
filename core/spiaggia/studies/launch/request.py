"""A study as the user asked for it. It is parsed once, and can be written back as a command or a study file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from spiaggia.errors import InputError, did_you_mean, prefixed, quoted
from spiaggia.game.rules import Rules
from spiaggia.json_types import Json
from spiaggia.options.given import GivenOptions, as_list, flag, without_none
from spiaggia.options.options import CommonOptions, MachineOptions, Options
from spiaggia.sheets.toml import read_toml
from spiaggia.store.names import STUDY_FILE
from spiaggia.store.shell import in_folder, shell_line
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.common.play_again import setting_flags
from spiaggia.studies.kinds import kind_named, kind_names
from spiaggia.variants.draft import flattened, of_rules
from spiaggia.variants.files import Files
from spiaggia.variants.names import Speller

_MACHINE_OPTIONS_IN_FILES = ("out", "threads", "engine")
_POSITIONAL = ("grid", "sheet")  # on the command line
_NICKNAMES = {
    "set": "settings",
    "goals": "goal",
    "kind": "study",
    "command": "study",
    "mod": "mods",
    "metric": "metrics",
}


def _checked(kind: StudyKind, given: GivenOptions) -> dict[str, object]:
    """Refuse any option that the kind lacks, and turn a `Rules` object into the settings that it changes."""
    given, known = without_none(given), [*CommonOptions.names(), *kind.options]
    for name in given:
        if name not in known:
            hint = did_you_mean(name[:60], known) or " Settings of the game go under settings."
            raise InputError(f"{kind.name} has no option {quoted(name)}.{hint}")
    rules, settings = given.get("rules"), given.get("settings", {})
    if isinstance(rules, Rules) and isinstance(settings, Mapping):
        del given["rules"]
        names = ("rounds",) if kind.players_vary else ("players", "rounds")
        shorthands: dict[str, object] = {name: given[name] for name in names if name in given}
        changes = of_rules(
            {key: one for key, one in {**shorthands, **settings}.items() if not isinstance(one, Mapping)}
        )
        others = {key: one for key, one in settings.items() if key not in changes}
        differences = rules.changed(changes).differences()
        if kind.players_vary and "players" in given and "players" not in changes:
            differences.pop("players", None)
        given["settings"] = {**differences, **others}
    return given


def _read_study_file(path: Path) -> tuple[StudyKind, GivenOptions, Path]:
    """The kind of study, its options, and the directory that their files are found from."""
    given = {_NICKNAMES.get(key, key): value for key, value in read_toml(path).items()}
    with prefixed(path):
        if "study" not in given:
            names = ", ".join(kind_names())
            raise InputError(f'it does not say what to run. Add a line such as study = "sweep" ({names}).')
        kind, place = kind_named(str(given.pop("study")).strip().lower()), str(given.pop("directory", "."))
        directory = path.parent / place
        if "\0" in place or not directory.is_dir():
            raise InputError(f"its directory {quoted(place)} does not exist. Correct that line, or delete it.")
        for name in MachineOptions.names():
            if name in given and name not in _MACHINE_OPTIONS_IN_FILES:
                raise InputError(f"{name} cannot be set in a study file. Delete that line.")
        if isinstance(given.get("out"), str):
            given["out"] = directory / given["out"]
        return kind, _checked(kind, given), directory


@dataclass(frozen=True)
class Request:
    kind: StudyKind
    options: Options
    given: GivenOptions  # kept only to write the command and the study file
    directory: Path
    names_files: bool

    @classmethod
    def read(cls, kind_name: str, given: GivenOptions, directory: Path = Path()) -> Request:
        kind = kind_named(kind_name)
        given, files = _checked(kind, given), Files(directory)
        options = Options.read(given, files)
        return cls(kind, options, given, directory, files.any_named)

    @classmethod
    def from_file(cls, path: Path, overrides: GivenOptions) -> Request:
        kind, given, directory = _read_study_file(path)
        return cls.read(kind.name, {**given, **_checked(kind, overrides)}, directory)

    def _spelled_value(self, name: str, value: object, speller: Speller) -> object:
        if name == "vs":
            return [speller.named(rival.named) for rival in self.options.vs]
        if name in ("grid", "allow"):
            return [axis.spelled(speller) for axis in getattr(self.options, name)]
        if name == "metrics":
            return [metric.as_typed for metric in self.options.metrics if metric.as_typed]
        if name in ("goal", "mods"):
            return [text for text in map(speller.text, as_list(value)) if text]
        if name == "players" and isinstance(value, Sequence) and not isinstance(value, str):
            return ",".join(map(str, self.options.players))
        if name == "bots":
            return ",".join(map(speller.text, as_list(value)))
        if isinstance(value, Mapping):
            return {
                key: one if isinstance(one, str | int) else speller.text(one) for key, one in flattened(value).items()
            }
        return value if isinstance(value, str | int | float) else speller.text(value)

    def _spelled(self, speller: Speller) -> Json:
        """The options that decide the results, as text, numbers and lists."""
        names = [name for name in self.given if name not in MachineOptions.names()]
        spelled = {name: self._spelled_value(name, self.given[name], speller) for name in names}
        return {name: value for name, value in spelled.items() if value not in ({}, [])}

    def _words(self, spelled: Json) -> Iterator[str]:
        yield from ("spiaggia", self.kind.name)
        for name in _POSITIONAL:
            yield from map(str, as_list(spelled.get(name, [])))
        for name, value in spelled.items():
            if name == "settings":
                yield from setting_flags(value)
            elif isinstance(switch := getattr(self.options, name), bool):
                yield from [flag(name)] if switch else []
            elif name not in (*_POSITIONAL, *self.kind.without_flags):
                for item in as_list(value):
                    yield from (flag(name), str(item))

    def command(self, folder: Path) -> str:
        """The command that runs the study again. `folder` has a copy of any deck or rules given as objects."""
        elsewhere = self.directory.resolve() != Path.cwd()
        line = shell_line(list(self._words(self._spelled(Speller(folder.resolve() if elsewhere else folder)))))
        return in_folder(self.directory, line) if elsewhere and self.names_files else line

    def files(self, folder: Path) -> dict[str, str]:
        """The text of the study file for `folder`, and of the copies that it names, by file name."""
        speller, directory = Speller(folder.resolve()), self.directory.resolve()
        try:
            way_there = Path(os.path.relpath(directory, folder.resolve())).as_posix()
        except ValueError:  # on another Windows drive
            way_there = str(directory)
        place = {"directory": way_there} if self.names_files and way_there != "." else {}
        text = tomli_w.dumps({"study": self.kind.name, **place, **self._spelled(speller)})
        return {STUDY_FILE: f"# Run this with: spiaggia study FILE\n{text}", **speller.copies}
