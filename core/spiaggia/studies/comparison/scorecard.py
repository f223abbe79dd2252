"""The scorecard of a run, a comparison or a sweep: each variant's four verdicts, with their figures."""

from __future__ import annotations

from collections.abc import Sequence

from spiaggia.present.blocks import Listing, Marked
from spiaggia.store.manifest import View
from spiaggia.story.phrases import some_of
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.verdicts import goals, verdicts

LABELS = {"seats": "Fair seats", "finish": "Rounds finish", "play": "Everyone plays", "length": "Short enough"}
_FIGURES = ("spread", "lock-ups", "shut-outs, wait", "a game")
WHOLE_INTERVAL = "The scorecard says yes or NO only if the whole 95% interval does."


def _cells(measured: MeasuredVariant, view: View) -> list[Marked]:
    metrics = {name: estimate.value for name, estimate in measured.metrics.items()}
    wait = f", {metrics['longest_wait']:.1f} min" if "longest_wait" in metrics else ""  # an earlier release lacks it
    figures = (
        f"{100 * metrics.get('team_spread', metrics['seat_spread']):.1f} pp",
        f"{metrics['stalemate_rate']:.1%}",
        f"{metrics['shut_out_rate']:.1%}{wait}",
        f"{metrics['game_minutes']:.1f} min",
    )
    return [Marked(one.good, figure) for one, figure in zip(verdicts(measured, view).values(), figures, strict=True)]


def scorecard(variants: Sequence[MeasuredVariant], view: View, note: str = "") -> Listing:
    cells = [_cells(measured, view) for measured in variants]
    if any(cell.good is None for row in cells for cell in row):
        why = ", or the seats have different bots" if any(one.variant.has_mixed_bots for one in variants) else ""
        note = f"? means that these games cannot tell{why}. {note}".strip()
    if teamed := [one.name for one in variants if one.variant.rules.teams]:
        where = "" if len(teamed) == len(variants) else f" for {some_of(teamed, 3)}"
        note = f"The spread{where} is between teams. {note}".strip()
    rows = [[measured.label, *row] for measured, row in zip(variants, cells, strict=True)]
    return Listing(
        "Scorecard",
        ("Scorecard", *LABELS.values()),
        rows,
        note,
        subheader=("", *_FIGURES),
        fine_print=_goals_note(view),
    )


def _goals_note(view: View) -> str:
    bars = zip(LABELS.values(), goals([view]).values(), strict=True)
    return " ".join([WHOLE_INTERVAL, *(f"{label}: {bar[0].lower()}{bar[1:]}." for label, bar in bars)])
