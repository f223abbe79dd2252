"""The examples in docs/export.md and docs/reports.md, run as they are written."""

import re
from pathlib import Path

import pytest

import spiaggia

DOCS = Path(__file__).parent.parent / "docs"


def block(page, heading, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.search(rf"# {heading}\n.*?```{language}\n(.*?)```", text, re.DOTALL)[1]


@pytest.fixture
def study(command):
    assert command(block("export.md", "Reading the stored Parquet", "sh").removeprefix("spiaggia")).status == 0
    return spiaggia.open_study("my-run")


@pytest.mark.parametrize("library", ["DuckDB", "Polars", "pandas"])
def test_each_library_finds_what_the_summary_says(study, library):
    found = {}
    exec(block("export.md", library, "python"), found)
    metrics, piles = study.summary()["metrics"], study.table("rounds")["pile"].to_pylist()
    assert dict(found["shares"]) == pytest.approx({n: metrics[f"win_share_{n}"]["value"] for n in range(1, 5)})
    assert found["largest_pile"] == max(pile.bit_count() for pile in piles)


def test_charts_go_to_svg_and_png_and_replace_nothing_unasked(study, command):
    words = block("reports.md", "Charts as files", "sh").removeprefix("spiaggia")
    assert "Wrote 8 images" in command(words).out
    assert Path("charts/01-who-wins-by-seat.png").read_bytes().startswith(b"\x89PNG")
    assert "Seat 4" in Path("charts/01-who-wins-by-seat.svg").read_text(encoding="utf-8")
    assert (command(words).status, command(words, "--overwrite").status) == (2, 0)
