"""`spiaggia bench`: games a second on this machine."""

from typing import Annotated, Any

import typer

from spiaggia_cli.flags import GAME, Json, with_flags
from spiaggia_cli.showing import say_wrapped
from spiaggia_cli.study_commands import Rivals
from spiaggia_cli.terminal import say_json, say_table


@with_flags(*GAME)
def bench(
    options: dict[str, Any],
    vs: Rivals = None,
    engine: Annotated[
        str, typer.Option(metavar="NAME[,NAME]", help="auto, lanes, scalar, or several side by side.")
    ] = "auto",
    threads: Annotated[str, typer.Option(metavar="N", help="Threads playing at once.")] = "1",
    seconds: Annotated[str, typer.Option(metavar="S", help="How long to time each variant.")] = "1",
    as_json: Json = False,
) -> None:
    """Time the engine on your settings and bots. Stores nothing.

    Example: spiaggia bench --vs bots=careful --vs players=6 --engine lanes,scalar
    """
    from spiaggia.studies.timing import time_variants

    timed = time_variants(options | {"vs": vs or [], "engine": engine, "threads": threads, "seconds": seconds})
    if as_json:
        say_json(timed)
        return
    first = timed["variants"][0]["games_per_second"]["median"]
    rows = [
        (
            row["name"],
            row["engine"],
            *(f"{row['games_per_second'][key]:,.0f}" for key in ("median", "least", "most")),
            f"{row['moves_per_second']['median']:,.0f}",
            f"{row['games_per_second']['median'] / first:.2f}",
        )
        for row in timed["variants"]
    ]
    say_table(("Variant", "Engine", "Games/s", "Slowest", "Fastest", "Moves/s", "Relative"), rows, "llrrrrr")
    say_wrapped(
        f"Medians of {timed['repeats']} interleaved repeats on {timed['threads']} thread(s), dealing and "
        "scoring included, storage not."
    )
