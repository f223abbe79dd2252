"""A report's charts as files of their own, for slides and documents."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from spiaggia.present.charts.kinds import Chart
from spiaggia.present.charts.rendering import Picture, draw
from spiaggia.present.destination import whole_file

_LONGEST_NAME = 60


def _name(chart: Chart, number: int) -> str:
    words = re.findall("[a-z0-9]+", chart.title.lower().replace("'", ""))
    return f"{number:02}-{'-'.join(words)[:_LONGEST_NAME]}"


def write_images(study: Path, charts: Sequence[Chart], to: Path, overwrite: bool) -> list[Path]:
    """An SVG and a PNG of each chart, named by its place in the report and its title."""
    jobs = {
        to / f"{_name(chart, number)}.{picture}": (chart, picture)
        for number, chart in enumerate(charts, 1)
        for picture in Picture
    }
    for path, content in zip(jobs, draw(list(jobs.values())), strict=True):
        with whole_file(study, path, overwrite) as file:
            file.write(content)
    return list(jobs)
