"""A report's charts as files of their own, for slides and documents."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from spiaggia.present.charts.kinds import Chart
from spiaggia.present.charts.rendering import to_png, to_svg
from spiaggia.present.destination import whole_file

_LONGEST_NAME = 60


def write_images(study: Path, charts: Sequence[Chart], to: Path, overwrite: bool) -> list[Path]:
    """An SVG and a PNG of each chart, named by its place in the report and its title."""
    written = []
    for number, chart in enumerate(charts, 1):
        words = re.findall("[a-z0-9]+", chart.title.lower().replace("'", ""))
        name = f"{number:02}-{'-'.join(words)[:_LONGEST_NAME]}"
        for extension, content in (("svg", to_svg(chart).encode(errors="replace")), ("png", to_png(chart))):
            written.append(to / f"{name}.{extension}")
            with whole_file(study, written[-1], overwrite) as file:
                file.write(content)
    return written
