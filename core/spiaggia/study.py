"""A stored run or study, as Python sees it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from spiaggia.errors import InputError
from spiaggia.game.arguments import path_argument, switch_argument, typed_argument, whole_argument
from spiaggia.json_types import Json

if TYPE_CHECKING:
    import pyarrow as pa

    from spiaggia.studies.stored.opened import OpenedStudy

Games: TypeAlias = int | str | range | None  # the first N, "A..B", or a range of their numbers


class Study:
    """Opening a study checks its files, and runs none of its bots, mods or SQL."""

    def __init__(self, path: str | Path, *, load_mods: bool = False, _opened: OpenedStudy | None = None) -> None:
        from spiaggia.studies.stored.opened import OpenedStudy

        self.path = path_argument(path, "path")
        self._opened = _opened or OpenedStudy.of(self.path, switch_argument(load_mods, "load_mods"))

    def __repr__(self) -> str:
        reader = self._opened.reader
        return f"<spiaggia {reader.manifest.kind} of {reader.games_stored:,} games in '{self.path}'>"

    def _repr_html_(self) -> str:
        from spiaggia.present.notebook import study_block

        return study_block(self._opened.summary().page())

    def summary(
        self, *, tolerance: float | None = None, seconds_per_move: float | None = None, rank: str | None = None
    ) -> Json:
        """What `--json` prints. The arguments read the same games in another way."""
        from spiaggia.options.options import Options

        view = Options.read({"tolerance": tolerance, "seconds_per_move": seconds_per_move, "rank": rank})
        return self._opened.summary(view).to_json()

    def table(self, name: str = "summary", *, games: Games = None, variant: str | int | None = None) -> pa.Table:
        """A whole table in memory: games, rounds, turns, moves, choices, summary, or the study's own."""
        from spiaggia.options.chosen_games import ChosenGames
        from spiaggia.options.options import MachineOptions
        from spiaggia.studies.stored.export import open_table

        chosen = ChosenGames.read(games, variant)
        return open_table(self._opened, typed_argument(name, "name", str), chosen, MachineOptions()).read_all()

    def query(self, sql: str, *, games: Games = None, variant: str | int | None = None) -> pa.Table:
        """The answer to a SELECT over games, rounds, turns, moves, choices, cards and variants."""
        from spiaggia.options.chosen_games import ChosenGames
        from spiaggia.options.options import MachineOptions
        from spiaggia.studies.analysis.query import run_query

        chosen = ChosenGames.read(games, variant)
        with run_query([self._opened.reader], typed_argument(sql, "sql", str), chosen, MachineOptions()) as answer:
            return answer.rows.read_all()

    def replay(self, game: int, variant: str | int | None = None, *, round: int | None = None) -> Json:
        """A game move by move, checked against its stored rows. Games count from 1."""
        return self._opened.replay(game, variant).to_json(None if round is None else whole_argument(round, "round"))

    def verify(self, *, repair: bool = False, load_bots: bool = False, threads: int | None = None) -> list[str]:
        """The faults in the folder; with `repair`, those that remain after playing damaged shards again."""
        from spiaggia.options.options import MachineOptions

        self._opened.reopen()
        if switch_argument(repair, "repair"):
            self._opened.repair(switch_argument(load_bots, "load_bots"), MachineOptions.read({"threads": threads}))
        return self._opened.damage

    def report(
        self,
        to: str | Path | None = None,
        *,
        overwrite: bool = False,
        title: str | None = None,
        notes: str = "",
        name: str | None = None,
        others: Mapping[str, Study] | None = None,
    ) -> Path:
        """Write one self-contained HTML page, by default `report.html` in the study's folder.

        `others` are more studies for the page, by name. This one is called `name`, or after its folder.
        """
        from spiaggia.studies.stored.report import write_report

        name, others = name or self.path.resolve().name, others or {}
        if name in others:
            raise InputError(f"Two of the studies are called '{name}'. Give each a name of its own.")
        studies = {its: study._opened.summary() for its, study in {name: self, **others}.items()}
        return write_report(studies, None if to is None else path_argument(to, "to"), overwrite, title, notes)

    def images(self, to: str | Path, *, overwrite: bool = False) -> list[Path]:
        """Write each of the report's charts into a folder, as SVG and as PNG."""
        from spiaggia.present.charts.rendering import write_images

        return write_images(self.path, self._opened.summary().page().charts, path_argument(to, "to"), overwrite)

    def export(
        self,
        table: str,
        to: str | Path,
        *,
        italian: bool = False,
        overwrite: bool = False,
        games: Games = None,
        variant: str | int | None = None,
        threads: int | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Path:
        """Write a table in the format that the file's extension names."""
        from spiaggia.options.chosen_games import ChosenGames
        from spiaggia.options.options import MachineOptions
        from spiaggia.studies.stored.export import export

        name, path = typed_argument(table, "table", str), path_argument(to, "to")
        chosen = ChosenGames.read(games, variant)
        machine = MachineOptions.read({"threads": threads, "progress": progress or None})
        export(self._opened, name, path, chosen, machine, italian=italian, overwrite=overwrite)
        return path
