"""What a pile holds that scores."""

from __future__ import annotations

from spiaggia.engine.bits import count, lowest
from spiaggia.engine.compiling import Record, phase


@phase
def pile_parts(setup: Record, pile: int) -> tuple[int, int, int, int]:
    """Tipi, specials, full series and beaches."""
    specials = count(pile & setup.specials)
    full_series = beaches = 0
    for series in range(setup.series_count):
        full_series += setup.full_series[count(pile & setup.series[series])]
    halves = pile & setup.first_halves
    while halves:  # a beach's k-th a half counts if the pile has k of its b halves
        card = lowest(halves)
        beaches += count(halves & setup.same_half[card]) <= count(pile & setup.other_half[card])
        halves &= halves - 1
    return count(pile) - specials, specials, full_series, beaches


@phase
def points(setup: Record, tipi: int, specials: int, full_series: int, beaches: int) -> int:
    return (
        tipi * setup.tipo_points
        + specials * setup.special_points
        + full_series * setup.series_points
        + beaches * setup.photo_points
    )
