"""What a variant changes, at a glance: one plain sentence, and a short listing of the figures behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spiaggia.measure.metric import Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Listing
from spiaggia.stats.estimates import ZERO
from spiaggia.store.manifest import View
from spiaggia.story.phrases import joined
from spiaggia.studies.comparison.findings import SLIGHT, change_size, changes_in_full, distinct_changes, is_better
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.verdicts import verdicts

DECIDING = {  # the metrics behind each verdict
    "seats": ("team_spread", "seat_spread"),
    "finish": ("stalemate_rate",),
    "play": ("shut_out_rate", "longest_wait"),
    "length": ("game_minutes",),
}
_USUAL = ("seat_spread", "stalemate_rate", "game_minutes")  # to show where nothing clearly changes
_MOST_SAID = {True: 3, False: 2, None: 2}  # changes for the better, for the worse, and neither


def rows_each(rivals: int) -> int:
    """The more variants, the shorter each one's listing."""
    return 7 if rivals == 1 else 5 if rivals <= 3 else 3


def _leading_changes(rival: MeasuredVariant, baseline: MeasuredVariant, view: View) -> list[str]:
    """The clear changes: first any that turn a verdict, and then the largest. Slight ones count if they are all."""
    before, after = verdicts(baseline, view), verdicts(rival, view)
    turned = {
        name
        for one, names in DECIDING.items()
        if {before[one].good, after[one].good} == {True, False}
        for name in names
    }
    changes = distinct_changes(rival, baseline)
    large = [name for name in changes if name in turned or change_size(name, rival, baseline) >= SLIGHT]
    return sorted(large or changes, key=lambda name: name not in turned)


def _said(changes: Sequence[str], rival: MeasuredVariant, baseline: MeasuredVariant, most: int) -> list[str]:
    """The changes for the sentence. A gain and a cost come first, so that neither crowds the other out."""
    gains, costs, others = (
        [name for name in changes if is_better(name, rival, baseline) is way][:count]
        for way, count in _MOST_SAID.items()
    )
    firsts = [*gains[:1], *costs[:1]]
    rest = [name for name in changes if name in (*gains[1:], *costs[1:])] if firsts else others
    return [*firsts, *rest][:most]


def _sentence(name: str, said: Sequence[str], rival: MeasuredVariant, baseline: MeasuredVariant) -> str:
    def trends(*ways: bool | None) -> str:
        chosen = (one for one in said if is_better(one, rival, baseline) in ways)
        return joined([METRICS[one].trend_words(rival.differences[one].value > 0) for one in chosen])

    if not said:
        return f"{name} makes no clear difference to the game as a whole, in {rival.games:,} games."
    told = ", but ".join(filter(None, (trends(True, None), trends(False))))
    if all(change_size(one, rival, baseline) < SLIGHT for one in distinct_changes(rival, baseline)):
        return f"With {name}, the only clear changes are slight: {told}."
    return f"With {name}, {told}."


def _listing(names: Sequence[str], rival: MeasuredVariant, baseline: MeasuredVariant) -> Listing:
    rows = [
        (
            METRICS[name].title,
            *(METRICS[name].amount(side.metrics[name]) for side in (baseline, rival)),
            METRICS[name].change(rival.differences[name]),
        )
        for name in names
    ]
    return Listing(
        f"The largest changes with {rival.name}", ("Metric", "Before", "After", "Change (95% interval)"), rows
    )


def listed_changes(rival: MeasuredVariant, baseline: MeasuredVariant, view: View, rows: int) -> list[str]:
    """Those that the sentence names, and as many more as there are rows for, with the largest first."""
    changes = _leading_changes(rival, baseline, view)
    listed = list(dict.fromkeys([*_said(changes, rival, baseline, rows), *changes]))[:rows]
    return sorted(listed, key=lambda name: -change_size(name, rival, baseline))


def gist(
    rival: MeasuredVariant, baseline: MeasuredVariant, view: View, rows: int, name: str = ""
) -> Iterator[str | Listing]:
    """The listing has every change that the sentence names, and the user's own metrics."""
    if all(difference == ZERO for difference in rival.differences.values()):
        yield changes_in_full(rival, baseline)
        return
    said = _said(_leading_changes(rival, baseline, view), rival, baseline, rows)
    sentence = _sentence(name or rival.name, said, rival, baseline)
    if rival.variant.has_mixed_bots:
        sentence += f" The bots are {rival.variant.bot_names}, so the seats' shares are theirs too."
    yield sentence
    own = (one for one in rival.differences if METRICS[one].topic is Topic.OWN)
    listed = dict.fromkeys([*own, *(listed_changes(rival, baseline, view, rows) or _USUAL)])
    yield _listing([one for one in listed if one in rival.differences], rival, baseline)
