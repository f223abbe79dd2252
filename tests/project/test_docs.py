"""The docs say what the code does."""

import json
import re
import shlex
from pathlib import Path

import pytest

import pages
import spiaggia
from pages import DOCS, blocks, rows, text
from spiaggia.bots.weights import WEIGHTS
from spiaggia.measure.columns import COLUMNS
from spiaggia.measure.metrics import METRICS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted(DOCS.glob("*.md"))]
PLAYING = ("run", "compare", "sweep", "cards", "tune", "tournament", "ladder", "train", "study")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_metric_and_weight_is_defined():
    assert rows("statistics.md", "Metrics") == [[m.name, m.label, m.meaning] for m in METRICS]
    assert rows("bots.md", "Careful") == [[n, f"{w.low} to {w.high}", w.meaning] for n, w in WEIGHTS.items()]


def test_the_version_rises_with_the_format_and_the_rules(command):
    """A new format or rules version needs a new row, and each row needs a higher number."""
    releases = rows("files.md", "Releases")
    numbers = [tuple(map(int, release.split("."))) for release, *_ in releases]
    assert numbers == sorted(set(numbers))
    command("run --games 1 --out run")
    manifest = json.loads(Path("run/manifest.json").read_text(encoding="utf-8"))
    assert releases[-1] == [
        manifest["versions"]["spiaggia"],
        *map(str, (manifest["format_version"], manifest["rules_version"])),
    ]


@pytest.mark.parametrize("table", ["games", "rounds"])
def test_every_column_is_listed(scratch, table):
    schema = spiaggia.run(games=1).table(table).schema
    assert [row[:2] for row in rows("files.md", f"`{table}`")] == [[field.name, str(field.type)] for field in schema]
    assert [column.name for column in COLUMNS[table] if f"`{column.name}`" not in text("files.md")] == []


def test_the_python_page_names_the_whole_api_and_its_examples_run(scratch):
    members = [name for name in vars(spiaggia.Study) if not name.startswith("_")]
    assert [name for name in (*spiaggia.__all__, *members) if not re.search(rf"`{name}[`(]", text("python.md"))] == []
    found = {}
    for example in blocks("python.md", "python"):
        exec(example, found)
    assert found["games"].num_rows == 30_000 and found["differences"] and Path("prize.html").exists()


@pytest.mark.parametrize("page", ["runs.md", "studies.md", "bots.md", "choices.md"])
def test_the_commands_run(command, scratch, page):
    (scratch / "bot.py").write_text(blocks("bots.md", "python")[0])
    (scratch / "my-study.toml").write_text(blocks("studies.md", "toml")[0])
    for line in "".join(blocks(page, "sh")).splitlines():
        _, name, *words = shlex.split(line)
        smaller = {"train": ["--generations", 1], "tune": ["--trials", 2], "ladder": ["--bots", "random,greedy"]}
        said = command(name, *words, *smaller.get(name, []), *["--games", 20] * (name in PLAYING))
        assert said.status == 0, f"{line}: {said.err}"


def test_the_readmes_mod_plays(command):
    (source,) = pages.blocks("../README.md", "python")
    Path("tide.py").write_text(source, encoding="utf-8")
    assert command("compare --vs tide.py --games 200 --json").json()["variants"][1]["metrics"]["mod_points"]["high"] < 0


@pytest.mark.slow
def test_the_readmes_answer_is_what_its_command_prints(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    typed = pages.blocks("../README.md", "sh")[1].splitlines()[0]
    (answer,) = pages.blocks("../README.md", "text")
    assert answer in command(typed.removeprefix("spiaggia ")).out
