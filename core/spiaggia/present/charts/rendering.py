"""Charts as SVG or PNG.

They are drawn in a process of their own, since vl-convert's JavaScript engine aborts the one that it is in when it
cannot reserve its tens of gigabytes of addresses.
"""

from __future__ import annotations

import base64
import json
import subprocess
import sys
from collections.abc import Sequence
from enum import StrEnum
from importlib.metadata import distribution

from spiaggia.errors import SpiaggiaError
from spiaggia.present.charts import painter
from spiaggia.present.charts.kinds import Chart
from spiaggia.present.charts.vega import vega_lite


class Picture(StrEnum):
    SVG = "svg"
    PNG = "png"


class DrawingError(SpiaggiaError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The charts could not be drawn ({cause}). Drawing reserves far more memory than it uses, so lift any "
            "limit such as `ulimit -v`, or copy the study to another machine."
        )


def _cause(failed: subprocess.CalledProcessError) -> str:
    """Python ends its complaint with the cause, and an abort begins with it."""
    lines = [text for line in failed.stderr.decode(errors="replace").splitlines() if (text := line.strip("#. "))]
    if not lines:
        return f"exit status {failed.returncode}"
    return lines[-1 if failed.returncode == 1 else 0][:120]


def draw(jobs: Sequence[tuple[Chart, Picture]]) -> list[bytes]:
    """Starting takes longer than drawing, so ask for all at once."""
    if not jobs:
        return []
    request = json.dumps([(vega_lite(chart), picture) for chart, picture in jobs]).encode()
    libraries = str(distribution("vl-convert-python").locate_file(""))  # which may be on this process's path only
    try:
        done = subprocess.run(
            [sys.executable, "-P", painter.__file__, libraries], input=request, capture_output=True, check=True
        )
    except subprocess.CalledProcessError as error:
        raise DrawingError(_cause(error)) from None
    except OSError as error:
        raise DrawingError(str(error)) from None
    return [base64.b64decode(picture) for picture in json.loads(done.stdout)]


def to_svgs(charts: Sequence[Chart]) -> list[str]:
    return [svg.decode() for svg in draw([(chart, Picture.SVG) for chart in charts])]


def to_svg(chart: Chart) -> str:
    return to_svgs([chart])[0]
