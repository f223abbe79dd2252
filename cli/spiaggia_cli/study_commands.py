"""The commands that play games. Each does the same as the library's function of the same name."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from spiaggia_cli.flags import GAME, MACHINE, GivenOptions, InFull, Json, Rivals, with_flags
from spiaggia_cli.interrupts import working_in
from spiaggia_cli.progress import progress_shown
from spiaggia_cli.terminal import has_unicode, show

_STUDY = ("games", "seed", "keep", *GAME, *MACHINE)
_VARIANTS = (*_STUDY, "precision", "decks", "metrics", "tolerance", "seconds_per_move")


def _play(kind_or_file: str | Path, options: GivenOptions, in_full: bool, as_json: bool, **own: object) -> None:
    from spiaggia.commands.folders import summary
    from spiaggia.commands.studies import play_study

    with progress_shown() as progress, redirect_stdout(sys.stderr):  # a Python bot may print
        study = play_study(kind_or_file, {**own, **options, "progress": progress, "on_open": working_in})
    show(summary(study, {}, unicode=has_unicode(), in_full=in_full), as_json)


@with_flags(*_VARIANTS, "tables", "adapt")
def run(options: GivenOptions, in_full: InFull = False, as_json: Json = False) -> None:
    """Play games, and say if seats are fair, rounds finish and everyone plays.

    Plays 1M games by default, or 1,000 with search or Python bots. The same command carries an interrupted run on,
    and a larger --games extends it.
    """
    _play("run", options, in_full, as_json)


@with_flags(*_VARIANTS, "tables", "adapt")
def compare(options: GivenOptions, vs: Rivals = None, in_full: InFull = False, as_json: Json = False) -> None:
    """Play variants against a baseline, on the same deals.

    Example: spiaggia compare --vs prize_at=1 --vs starter=rotate,rounds=4
    """
    _play("compare", options, in_full, as_json, vs=vs or [])


@with_flags(*_STUDY, "precision", "tolerance", "seconds_per_move", "adapt")
def audit(
    options: GivenOptions,
    vs: Rivals = None,
    players: Annotated[
        str | None, typer.Option("--players", metavar="N|A..B", help="The numbers of players. Default 2..6.")
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option("--bots", metavar="BOT", help="Who plays: child, casual (the default), sharp, greedy or careful."),
    ] = None,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Ask a designer's whole list of questions, and print a scorecard.

    Example: spiaggia audit --rules second-edition --vs family

    Beyond the four verdicts: whether skill pays, whether it matters whom you sit after, whether some way of playing
    beats the rest, what each habit is worth, and which rules have stopped mattering. It trains bots to find out, and
    takes a few minutes for each set of rules.
    """
    _play("audit", options, in_full, as_json, vs=vs, players=players, bots=bots)


@with_flags(*_VARIANTS, "rank", "race")
def sweep(
    options: GivenOptions,
    grid: Annotated[list[str], typer.Argument(metavar="KEY=VALUES...", help="Values: a,b or 2..6 or 0..20..5 or all.")],
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Play every combination of some settings, and rank them.

    Example: spiaggia sweep players=2..6 stalemate=all --rank stalemate_rate

    The keys may also be bots, deck, rules, mod, MOD.PARAMETER, miss, slip and memory.
    Plays 100,000 games a variant by default.
    """
    _play("sweep", options, in_full, as_json, grid=grid, rank=options.get("rank"), race=options.get("race"))


@with_flags(*_STUDY)
def cards(options: GivenOptions, in_full: InFull = False, as_json: Json = False) -> None:
    """Measure what each card and figure does.

    How often it is captured, how often it blocks the table, and how much it helps in the opening hand.
    """
    _play("cards", options, in_full, as_json)


@with_flags(*_STUDY, "metrics", "seconds_per_move")
def tune(
    options: GivenOptions,
    goal: Annotated[
        list[str] | None,
        typer.Option(
            "--goal",
            metavar="GOAL",
            help=(
                "seats=0.5, stalemates=0.1%, minutes=8..12, or METRIC<X, METRIC>X. May be repeated. Default: "
                "seats=1 and stalemates=0.1%."
            ),
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            "--allow",
            metavar="KEY[=VALUES]",
            help=(
                "A setting that may change, or order_bonus, or corners. May be repeated. Default: stalemate, "
                "starter, rounds=2..6, prize_at=0,1 and order_bonus."
            ),
        ),
    ] = None,
    trials: Annotated[
        str | None, typer.Option("--trials", metavar="N", help="Sets of changes to try. Default 100.")
    ] = None,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Find the fewest rule changes that meet your goals.

    Example: spiaggia tune --goal seats=0.5 --goal stalemates=0.1% --goal minutes=8..12

    Writes the winner as rules.toml and deck.csv in the study's folder.
    """
    _play("tune", options, in_full, as_json, goal=goal, allow=allow, trials=trials)


@with_flags(*_STUDY)
def tournament(
    options: GivenOptions,
    bots: Annotated[
        str | None,
        typer.Option("--bots", metavar="A,B[,C...]", help="Any number of bots. Default random,greedy,careful."),
    ] = None,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Play every seating of some bots on the same deals. --games counts the deals."""
    _play("tournament", options, in_full, as_json, bots=bots)


@with_flags(*_STUDY)
def ladder(
    options: GivenOptions,
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            metavar="A,B[,C...]",
            help="The rungs, weakest first. Default: random, greedy, and search with 4, 16, 64 and 256.",
        ),
    ] = None,
    vs: Rivals = None,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Measure how much skill pays.

    Each bot plays against copies of the one below it. With --vs, ranks sets of rules by depth.
    Plays 200 deals by default.
    """
    _play("ladder", options, in_full, as_json, vs=vs, bots=bots)


@with_flags(*_STUDY)
def train(
    options: GivenOptions,
    bots: Annotated[
        str | None,
        typer.Option("--bots", metavar="careful[:FILE]", help="The weights to start from. Default: the shipped ones."),
    ] = None,
    generations: Annotated[
        str | None, typer.Option("--generations", metavar="N", help="Of 32 candidates each. Default 24.")
    ] = None,
    against: Annotated[
        str | None, typer.Option("--against", metavar="BOT", help="Train against this bot, and not by self-play.")
    ] = None,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Train the careful bot's weights by self-play. Writes weights.toml in the study's folder."""
    _play("train", options, in_full, as_json, generations=generations, against=against, bots=bots)


@with_flags("games", "seed", *GAME, *MACHINE)
def playtests(
    options: GivenOptions,
    sheet: Annotated[
        Path, typer.Argument(metavar="SHEET", help="CSV, xlsx or ods, with a row or a column for each player.")
    ],
    vs: Rivals = None,
    template: Annotated[bool, typer.Option("--template", help="Write SHEET as a new, empty sheet to fill in.")] = False,
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Test readings of the rules against the scores of real games.

    Example: spiaggia playtests scores.xlsx --vs replace=end_of_turn --vs bots=casual
    """
    if template:
        from spiaggia.commands.playtests import template as write_template

        show(write_template(sheet, {name: options.get(name) for name in ("seed", *GAME)}), as_json)
    else:
        _play("playtests", options, in_full, as_json, sheet=sheet, vs=vs)


@with_flags("games", "seed", "keep", *MACHINE)
def study(
    options: GivenOptions,
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="Every results folder has one: study.toml.")],
    in_full: InFull = False,
    as_json: Json = False,
) -> None:
    """Run a study from a TOML file."""
    _play(file, options, in_full, as_json)


COMMANDS = (run, compare, audit, sweep, cards, tune, tournament, ladder, train, playtests, study)
