"""The `spiaggia` command: its subcommands, and how errors become exit statuses."""

import sys

import typer

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia_cli.terminal import warn

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, add_completion=False, pretty_exceptions_enable=False)


def main() -> None:
    try:
        app()
    except SpiaggiaError as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
