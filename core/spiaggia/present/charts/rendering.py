"""A chart as SVG or PNG."""

from __future__ import annotations

import vl_convert

from spiaggia.present.charts.kinds import Chart
from spiaggia.present.charts.vega import vega_lite


def to_svg(chart: Chart) -> str:
    return vl_convert.vegalite_to_svg(vega_lite(chart), allowed_base_urls=[])


def to_png(chart: Chart, scale: float = 2) -> bytes:
    return vl_convert.vegalite_to_png(vega_lite(chart), scale=scale, allowed_base_urls=[])
