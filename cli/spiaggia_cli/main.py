"""The `spiaggia` command: its subcommands, and how errors become exit statuses."""

import atexit
import gc
import logging
import os
import sys
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from spiaggia import InputError, SpiaggiaError
from spiaggia.commands import VERSION
from spiaggia_cli import deck_commands, folder_commands, game_commands, mod_commands, study_commands
from spiaggia_cli.interrupts import answer_interrupts
from spiaggia_cli.streams import OutputLost, guarded_streams
from spiaggia_cli.terminal import say, warn

_GROUPS = {
    "Study the game": ("run", "compare", "audit", "sweep", "tune", "cards", "playtests", "study"),
    "Study the players": ("tournament", "ladder", "train"),
    "Read stored results": ("runs", "summary", "report", "replay", "query", "export", "verify"),
    "Rules, cards and play": ("rules", "mod", "deck", "play", "bench"),
}


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        others = [name for name in self.commands if not any(name in names for names in _GROUPS.values())]
        for heading, names in (_GROUPS | ({"More": others} if others else {})).items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:10}", self.commands[name].get_short_help_str(90)) for name in names])


app = typer.Typer(
    cls=_GroupedCommands,
    help="A balance laboratory for the card game Tipi da spiaggia. Start with: spiaggia run --games 1M",
    epilog="`spiaggia COMMAND --help` explains a command, and `spiaggia --version` gives the version.",
    no_args_is_help=True,
    rich_markup_mode=None,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (*study_commands.COMMANDS, *folder_commands.COMMANDS, *game_commands.COMMANDS):
    app.command()(command)
app.add_typer(deck_commands.app, name="deck")
app.add_typer(mod_commands.app, name="mod")


def _dispatch() -> None:
    if sys.argv[1:] == ["--version"]:  # as a Typer option, it would load the option validators before every --help
        say(f"spiaggia {VERSION}")
    else:
        app(prog_name="spiaggia")


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        warn(prefix + record.getMessage())


def _fail(message: str, status: int = 1) -> NoReturn:
    warn(f"Error: {message}")
    sys.exit(status)


def main() -> None:
    answer_interrupts()
    gc.set_threshold(100_000)  # importing Numba makes many objects and little garbage,
    atexit.register(gc.freeze)  # and nor is there any need to collect it on the way out
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that play
    log = logging.getLogger("spiaggia")
    log.addHandler(_ToStderr())
    log.setLevel(logging.INFO)
    log.propagate = False
    with guarded_streams():
        try:
            try:
                _dispatch()
            finally:
                sys.stdout.flush()
        except OutputLost as error:
            if error.reader_left:  # as `head` does, once it has its lines
                sys.exit(1)
            _fail(f"Cannot write to standard output: {error}. Send it somewhere else.")
        except MemoryError:
            _fail("Out of memory. Free some, raise any `ulimit -v`, or use fewer --threads.")
        except (SpiaggiaError, OSError) as error:
            _fail(str(error), 2 if isinstance(error, InputError) else 1)
