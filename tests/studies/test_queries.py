"""What a query may say, what comes of its answer in each format, and how it is stopped."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

import spiaggia
from folders import SPIAGGIA, wait_until
from helpers import DATA
from spiaggia import whole_files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return spiaggia.run(games=20, out=tmp_path_factory.mktemp("queries") / "run")


@pytest.fixture
def written(command, run):
    """The path of a query's answer."""

    def write(sql, name):
        said = command(f"query --overwrite --to {name}", *["--italian"] * ("italian" in name), run.path, "--sql", sql)
        assert said.status == 0, said.err
        return Path(name)

    return write


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=";" if "italian" in path.name else ","))


def sheet_rows(path):
    assert not re.search(b"<f[ >]", zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml"))
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def json_lines(path):
    return [json.loads(line, parse_constant=pytest.fail) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("sql", "wanted"),
    [
        ("PIVOT (SELECT seat FROM games) ON seat USING count(*)", {"1": 20, "2": 20, "3": 20, "4": 20}),
        (
            """-- caffè
            SELECT max("3") AS n FROM (PIVOT rounds ON round USING count(turns) GROUP BY game); -- the end""",
            {"n": 4},
        ),
        (
            """WITH p AS (PIVOT games ON seat USING count(*) GROUP BY game)
            SELECT min("1") AS n, min(turn) AS turn FROM (SELECT game, "1" FROM p) JOIN turns USING (game)""",
            {"n": 1, "turn": 1},
        ),
        ("UNPIVOT (SELECT max(game) AS last FROM games) ON last", {"name": "last", "value": 20}),
        ("FROM games SELECT game, 0.5 AS half ORDER BY game DESC;;", {"game": 20, "half": 0.5}),
        ("VALUES (';')", {"col0": ";"}),
        ("DESCRIBE SELECT win FROM games", {"column_name": "win", "column_type": "DOUBLE"}),
        ("SUMMARIZE SELECT game FROM games", {"max": "20", "count": 80}),
        ("CALL range(7, 8)", {"range": 7}),
        ("PRAGMA table_info('games')", {"name": "folder"}),
        ("EXPLAIN FROM games", {"explain_key": "physical_plan"}),
        ("EXPLAIN ANALYZE PIVOT games ON seat USING sum(win)", {"explain_key": "analyzed_plan"}),
    ],
)
def test_every_statement_that_reads_is_answered(command, run, sql, wanted):
    said = command("query --json", run.path, "--sql", sql)
    assert said.json()["rows"][0].items() >= wanted.items()
    assert ("Playing" in said.err) == ("JOIN turns" in sql)


def test_the_tables_are_listed(run):
    assert set(run.query("SHOW TABLES")["name"].to_pylist()) == {
        "games",
        "rounds",
        "turns",
        "moves",
        "choices",
        "cards",
        "variants",
    }


@pytest.mark.parametrize(
    "sql",
    [
        "-- nothing",
        "SELECT 1; SELECT 2",
        "CREATE TABLE pivoted AS SELECT 1; SELECT 1",
        "CREATE TABLE t AS PIVOT games ON seat USING sum(win)",
        "COPY (PIVOT games ON seat USING sum(win)) TO 'out.csv'",
        "EXPLAIN ANALYZE COPY games TO 'out.csv'",
        "DELETE FROM games RETURNING *",
        "SET threads = 1",
    ],
)
def test_any_other_statement_is_refused(run, scratch, sql):
    with pytest.raises(spiaggia.InputError, match="one SELECT"):
        run.query(sql)
    assert not list(scratch.iterdir())


def test_a_query_takes_the_threads_that_it_is_given(command, run):
    said = command("query --json --threads 5", run.path, "--sql", "SELECT current_setting('threads') AS n")
    assert said.json()["rows"] == [{"n": 5}]


VALUES = {
    "0.3": 0.3,
    "0.3::FLOAT": 0.3,
    "0.7::DECIMAL(38, 30)": 0.7,
    "12::DECIMAL(9, 0)": 12,
    "-12::HUGEINT": -12,
    "12::UHUGEINT": 12,
    "255::UTINYINT": 255,
    "[0.3, NULL]": "[0.3, NULL]",
    "{'a': [1]}": "{'a': [1]}",
    "(1, 2)": "(1, 2)",
    "MAP {1: 0.3}": "{1=0.3}",
    "union_value(a := 1)": "1",
    "'a'::ENUM('a')": "a",
    "'a\\xFF'::BLOB": "a\\xFF",
    "'101'::BIT": "101",
    "123::VARINT": "123",
    "DATE '2024-02-29'": "2024-02-29",
    "'infinity'::DATE": "infinity",
    "'12:30:00+02'::TIMETZ": "12:30:00+02",
    "'2024-02-29 01:02:03.123456789'::TIMESTAMP_NS": "2024-02-29 01:02:03.123456789",
    "INTERVAL '1 month 3 seconds'": "1 month 00:00:03",
}


def test_every_type_keeps_its_value_in_every_format(command, run, written):
    sql = "SELECT " + ", ".join(f"{value} AS c{number}" for number, value in enumerate(VALUES))
    wanted, texts = list(VALUES.values()), [str(value) for value in VALUES.values()]
    for (row,) in (
        command("query --json", run.path, "--sql", sql).json()["rows"],
        json_lines(written(sql, "a.jsonl")),
        pq.read_table(written(sql, "a.parquet")).to_pylist(),
    ):
        assert list(map(repr, row.values())) == list(map(repr, wanted))
    assert sheet_rows(written(sql, "a.xlsx"))[1] == wanted
    assert csv_rows(written(sql, "a.csv"))[1] == texts
    assert re.split("  +", command("query", run.path, "--sql", sql).out.splitlines()[1].strip()) == texts
    cells = written(sql, "a.md").read_text().splitlines()[2].strip("| ").split(" | ")
    assert [re.sub(r"\\(.)", r"\1", cell) for cell in cells] == texts


def test_numbers_that_a_format_lacks(command, run, written):
    sql = "SELECT 'nan'::DOUBLE a, '-inf'::FLOAT b, NULL c, NULL::HUGEINT d, 9007199254740993 e"
    assert json_lines(written(sql, "a.jsonl")) == [{"a": None, "b": None, "c": None, "d": None, "e": 2**53 + 1}]
    assert sheet_rows(written(sql, "a.xlsx"))[1] == ["nan", "-inf", "", "", "9007199254740993"]
    assert csv_rows(written(sql, "italian.csv"))[1] == ["nan", "-inf", "", "", "'9007199254740993"]
    assert csv_rows(written("SELECT NULL::INT AS a", "a.csv")) == [["a"], [""]]
    said = command("query", run.path, "--sql", f"SELECT {2**128 - 1}::UHUGEINT")
    assert said.status == 2 and "::DOUBLE" in said.err


def test_an_answer_too_wide_for_a_sheet_is_refused(command, run, monkeypatch):
    monkeypatch.setattr("spiaggia.present.table_files._SHEET_COLUMNS", 2)
    said = command("query --to a.xlsx", run.path, "--sql", "SELECT 1, 2, 3")
    assert said.status == 2 and "3 columns" in said.err and not Path("a.xlsx").exists()


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "<r><t>x</t></r>", "https://example.com", "a\x1b[2J\x9b\nb"])
def test_users_text_stays_text_in_headings_and_cells(command, run, written, text):
    sql = f"SELECT '{text}' AS \"{text}\""
    xml = zipfile.ZipFile(written(sql, "a.xlsx")).read("xl/worksheets/sheet1.xml")
    assert b"hyperlink" not in xml and b"\x1b" not in xml
    assert [cell.replace("_x001B_", "\x1b") for (cell,) in sheet_rows(Path("a.xlsx"))] == [text] * 2
    assert csv_rows(written(sql, "a.csv")) == [[f"'{text}" if text.startswith("=") else text]] * 2
    assert json_lines(written(sql, "a.jsonl")) == [{text: text}]
    shown, markdown = command("query", run.path, "--sql", sql).out, written(sql, "a.md").read_text(encoding="utf-8")
    assert [line.isprintable() for line in (shown + markdown).splitlines()] == [True] * 5


def test_no_escape_reaches_a_markdown_summary(scratch):
    study = spiaggia.run(games=5, metrics={"one": "SELECT DISTINCT game,\t1 AS value FROM games -- \x1b[2J"})
    text = study.export("summary", "summary.md").read_text(encoding="utf-8")
    assert "\x1b" not in text and text.count("x1b") == 2 and "game,\t1" in text


@pytest.mark.parametrize(("value", "wanted"), [("'a\"b'", 'a"b'), ("count(*)", 240), ("0.5", 0.5), ("true", True)])
def test_a_column_is_no_mask_for_being_called_pile(written, value, wanted):
    sql = f"SELECT {value} AS pile FROM rounds LIMIT 1"
    assert json_lines(written(sql, "a.jsonl")) == [{"pile": wanted}]
    assert sheet_rows(written(sql, "a.xlsx")) == [["pile"], [wanted]]
    assert not csv_rows(written(sql, "italian.csv"))[1][0].startswith("'")


def test_a_querys_piles_are_masks_as_in_an_export(run, written):
    sql = "FROM (SELECT game, pile FROM rounds UNION ALL SELECT 21, NULL) ORDER BY game, pile"
    *piles, _ = map(str, run.query(sql)["pile"].to_pylist())
    assert [row["pile"] for row in json_lines(written(sql, "a.jsonl"))] == [*piles, None]
    assert [pile for _, pile in sheet_rows(written(sql, "a.xlsx"))[1:]] == [*piles, ""]
    assert [pile for _, pile in csv_rows(written(sql, "italian.csv"))[1:]] == [*(f"'{pile}" for pile in piles), ""]


def test_a_variant_is_taken_on_every_deck_and_at_every_table(scratch):
    study = spiaggia.compare("turn_limit=1", games=2, decks=2, tables=True, players=2, settings={"rounds": 1})
    sql = "SELECT DISTINCT variant, deck, seating FROM games ORDER BY ALL"
    everywhere = study.query(sql).to_pylist()
    for number, name in enumerate(["baseline", "turn_limit=1"], 1):
        wanted = [row for row in everywhere if row["variant"] == name]
        assert len({row["deck"] for row in wanted}) == 3 and len({row["seating"] for row in wanted}) > 6
        assert study.query(sql, variant=name).to_pylist() == study.query(sql, variant=number).to_pylist() == wanted
        for table in ("games", "turns"):
            places = study.table(table, variant=name).group_by(["variant", "deck", "seating"]).aggregate([])
            assert sorted(places.to_pylist(), key=lambda row: list(row.values())) == wanted
    for name in ("baseline on reconstructed", "baseline among children", 3):
        assert study.query(sql, variant=name).num_rows == 1


# It ends at once on no games, or on the trial games of a metric.
ENDLESS = """
    SELECT game, sum(hash(game, i)) AS value
    FROM (SELECT game, unnest(range(100000)) FROM games WHERE game > 200), range(1000000) AS t(i) GROUP BY game
"""
STOPPED_IN_PYTHON = """
import signal, sys, spiaggia
from spiaggia.studies.analysis import own_sums
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
own_sums.PART_GAMES = 100
try:
    {}
except KeyboardInterrupt:
    sys.exit(130)
"""


def in_python(statement):
    return [sys.executable, "-c", STOPPED_IN_PYTHON.format(statement), ENDLESS]


def started(arguments, temporary):
    """A process that is in the middle of the endless query: nothing else keeps one scratch folder for so long."""
    temporary.mkdir()
    running = subprocess.Popen(arguments, env=os.environ | {"TMPDIR": str(temporary)}, stderr=subprocess.DEVNULL)

    def is_stuck():
        assert running.poll() is None
        before = set(temporary.glob("*/files"))
        time.sleep(0.7)
        return before & set(temporary.glob("*/files"))

    wait_until(is_stuck)
    return running


SQL_RUNNERS = {
    "query": [*SPIAGGIA, "query", "run", "--to", "a.csv", "--sql", ENDLESS],
    "query in python": in_python("spiaggia.open_study('run').query(sys.argv[1])"),
    "metric": [*SPIAGGIA, "run", "--games", "300", "--metric", f"x={ENDLESS}"],
    "metric in python": in_python("spiaggia.run(games=300, metrics={'x': sys.argv[1]})"),
}


@posix_only
@pytest.mark.parametrize(
    "runner", [name if name == "query" else pytest.param(name, marks=pytest.mark.slow) for name in SQL_RUNNERS]
)
def test_ctrl_c_stops_a_long_join_and_leaves_nothing(scratch, runner):
    spiaggia.run(games=300, out="run")
    running = started(SQL_RUNNERS[runner], scratch / "tmp")
    try:
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130
    finally:
        running.kill()
    assert not list((scratch / "tmp").iterdir()) and not list(scratch.glob("*a.csv")) + list(scratch.glob(".spiaggia*"))


@posix_only
@pytest.mark.slow
def test_a_killed_querys_files_go_with_the_next_and_a_live_ones_stay(scratch, monkeypatch):
    study, temporary = spiaggia.run(games=300, out="run"), scratch / "tmp"
    running = started([*SPIAGGIA, "query", "run", "--sql", ENDLESS], temporary)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    try:
        with whole_files.scratch_folder() as ours:
            study.query("SELECT 1")
            assert len(list(temporary.glob("*/files"))) == 2 and ours.parent.stat().st_mode & 0o077 == 0
    finally:
        running.kill()
        running.wait()
    assert len(list(temporary.iterdir())) == 1
    study.query("SELECT 1")
    assert not list(temporary.iterdir())


def test_a_join_on_the_deck_keeps_the_folders_that_drew_none(command):
    command("run --games 4 --decks 2 --out drawn")
    command("run --games 3 --out plain")
    command("compare --games 2 --out two --vs", f"deck={DATA / 'odd-deck.csv'}")
    sql = "SELECT folder, count(*) AS n FROM games JOIN variants USING (folder, variant, deck) GROUP BY ALL"
    joined, whole = (
        command("query drawn plain two --json --sql", one).json()
        for one in (f"{sql} ORDER BY 1", "SELECT folder, count(*) AS n FROM games GROUP BY ALL ORDER BY 1")
    )
    assert joined["rows"] == whole["rows"] and len(whole["rows"]) == 3
