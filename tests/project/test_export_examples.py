"""The examples in docs/export.md and docs/reports.md, run as they are written."""

from pathlib import Path

import pytest

import spiaggia
from pages import blocks


@pytest.fixture
def study(command):
    assert command(blocks("export.md", "sh", "Reading the stored Parquet")[0].removeprefix("spiaggia")).status == 0
    return spiaggia.open_study("my-run")


@pytest.mark.parametrize("library", ["DuckDB", "Polars", "pandas"])
def test_each_library_finds_what_the_summary_says(study, library):
    found = {}
    exec(blocks("export.md", "python", library)[0], found)
    metrics, piles = study.summary()["metrics"], study.table("rounds")["pile"].to_pylist()
    assert dict(found["shares"]) == pytest.approx({n: metrics[f"win_share_{n}"]["value"] for n in range(1, 5)})
    assert found["largest_pile"] == max(pile.bit_count() for pile in piles)


def test_charts_go_to_svg_and_png_and_replace_nothing_unasked(study, command):
    words = blocks("reports.md", "sh", "Charts as files")[0].removeprefix("spiaggia")
    assert "Wrote 14 images" in command(words).out
    assert Path("charts/01-who-wins-by-seat.png").read_bytes().startswith(b"\x89PNG")
    assert "Seat 4" in Path("charts/01-who-wins-by-seat.svg").read_text(encoding="utf-8")
    assert (command(words).status, command(words, "--overwrite").status) == (2, 0)
