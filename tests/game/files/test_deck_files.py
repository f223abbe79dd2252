"""Deck files as people save them."""

import re
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deck_sheets import CARDS, CLEAN, ROWS, SAMPLES, edited
from pages import blocks
from sheet_files import ods, text, workbook
from spiaggia.errors import InputError
from spiaggia.game.deck import COLUMNS, Card, Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings
from spiaggia.game.files.decks import deck_csv, load_deck, save_deck

ITALIAN = ["Serie", "Centro", "Angolo 1", "ANGOLO_2", "3° angolo", "angolo4", "Foto"]
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("città di mare") / "mazzo.csv"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_deck(path)

    return load


SAVED = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{f"separator {separator!r}": text(ROWS, separator) for separator in (";", "\t", "|", " , ")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "sep line": "sep=:\n" + text(ROWS, ":"),
    "quoted": text([[f' "{cell}"' for cell in row] for row in ROWS]),
    "upper case": CLEAN.upper(),
    "combining accent": CLEAN.replace("é", "e\u0301", 3),
    "dash for no series": CLEAN.replace("\n,", "\n-,"),
    "italian": "Il mazzo, per serie, centro\n;;;\n" + text([ITALIAN, *ROWS[1:]], ";"),
    "gaps": text([*ROWS[:9], [], [""] * 7, ["# pesce"], ROWS[0], *ROWS[9:]]),
    "extra and reordered": text([[str(number), *row[::-1], "nota"] for number, row in enumerate(ROWS)]),
    "xlsx": workbook([["Leggimi"]], [["Mazzo"], [], *([None, *row] for row in (ITALIAN, *ROWS[1:]))]),
    "ods": ods(ROWS, '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": text([["", *row, ""] for row in (ROWS[0], [":---"] * 7, *ROWS[1:])], " | "),
    "merged series": workbook([ROWS[0]] + [[None, *row[1:]] for row in ROWS[1:13]] + ROWS[13:],
                              finish=lambda sheet: sheet.merge_range("A2:A13", "luna")),
}  # fmt: skip


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_cards(load, form):
    assert load(SAVED[form]) == Deck("mazzo", CARDS)


def test_a_copy_of_the_built_in_deck_is_reconstructed(load):
    assert load(deck_csv(default_deck())).reconstructed


def test_numbers_in_a_workbook_are_names(load):
    assert load(workbook([COLUMNS, [1, 7, 7, "7", 7.0, 7]])).cards == (Card("1", "7", ("7",) * 4),)


def test_all_problems_come_at_once_with_row_and_column(load):
    with pytest.raises(InputError) as caught:
        load(edited((2, 2, "tpio09"), (5, 3, ""), (9, 6, "beach20"), (12, 0, ""), (57, 0, "luna")))
    title, *lines = str(caught.value).splitlines()
    assert title.endswith("mazzo.csv: 5 problems:")
    assert lines[0] == "  row 2, column C (corner1): unknown figure 'tpio09'. Did you mean 'tipo09'?"
    assert [re.findall(r"row (\d+), column (.)", line) for line in lines[1:]] == [
        [place] for place in (("5", "D"), ("9", "G"), ("12", "A"), ("57", "A"))
    ]


LIDO = '<table:table-cell office:value-type="string" office:string-value="lido"/>'
ERROR = (
    '<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error">'
    "<text:p>#REF!</text:p></table:table-cell>"
)
REFUSED = {
    "no header row": text(ROWS[1:]),
    "no cards": text(ROWS[:1]),
    "'cornr2'. Did you mean 'corner2'": edited((1, 3, "cornr2")),
    "no column for photo": edited((1, 6, "retro")),
    "column D .corner1.: a second column": edited((1, 3, "Angolo 1")),
    "row 3, column H.*past the header": edited((3, 2, "lido,lido")),
    "row 56, column G.*open quote": edited((56, 6, '"beach08b')),
    "row 58: 'fine' is not a card": CLEAN + "Fine\n",
    "control character": edited((2, 1, "a\x1b[2J")),
    "over 100 characters": edited((2, 1, "a" * 101)),
    "129 cards": text(ROWS + ROWS[1:] + ROWS[1:18]),
    "more than 32 figures": edited(*((row, 1, f"figura {row}") for row in range(2, 20))),
    "each hold a deck": workbook(ROWS, ROWS[:9]),
    "row 58, column A .series.: '#REF!' is a formula's": ods(
        ROWS, f"<table:table-row>{ERROR}{LIDO * 5}</table:table-row>"
    ),
    "row 3, column G .photo.: '#N/A' is a formula's": workbook(
        ROWS, finish=lambda sheet: sheet.write_formula("G3", "=NA()", None, "#N/A")
    ),
    "row 3, column A .series.: '#RIF!' is a formula's": edited((3, 0, "#RIF!")),
    "column H .points.: a formula has no stored value": (SAMPLES / "uncalculated.xlsx").read_bytes(),
    "column G .photo.: a formula has no stored": workbook(ROWS, finish=lambda sheet: sheet.write("G3", "=G2")),
    "column H: a formula has no stored": workbook(ROWS, finish=lambda sheet: sheet.write("H1", '="points"')),
    "column F .corner4.: a formula has no": ods(
        ROWS, f'<table:table-row>{LIDO * 5}<table:table-cell table:formula="of:=[.A1]"/></table:table-row>'
    ),
    "'Sheet2' is hidden": workbook([["Leggimi"]], ROWS, finish=lambda sheet: sheet.hide()),
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_files_are_refused(load, message):
    with pytest.raises(InputError, match=message):
        load(REFUSED[message])


def test_a_lone_figure_like_no_other_loads_with_a_warning(load):
    assert "'ufo' appears only once" in deck_warnings(load(edited((2, 2, "ufo"))))[0]


def test_a_deck_where_nothing_fits_loads(load):
    rows = [["luna", f"tipo{n}", *(f"tipo{n}{corner}" for corner in range(4))] for n in range(6)]
    assert len(load(text([COLUMNS[:6], *rows])).figures) == 30


def test_the_example_in_the_docs_loads(load):
    deck = load(blocks("decks.md", "csv")[0])
    assert (deck.beaches, deck.jokers) == (("rimini",), ("lido", "camping"))


@pytest.mark.parametrize("extension", [".csv", ".TSV", ".xlsx"])
def test_odd_names_survive_the_round_trip(tmp_path, extension):
    names = ["=1+1", "@sum(a1)", "-", "+39", "'quoted", "'=x", "none", "#1", 'a,"b";c', "007", "perché", "http://x.it"]
    deck = Deck("odd", [Card(name, name, (name,) * 4, name + "a") for name in names])
    save_deck(deck, tmp_path / "new" / f"odd{extension}")
    assert load_deck(tmp_path / "new" / f"odd{extension}") == deck


MARKS = [
    "luna",
    "#luna",
    "# luna",
    "#",
    "##",
    "//luna",
    "#1",
    "1",
    "special",
    "'special",
    "-jolly",
    "totale",
    "'totale",
]


@quick
@given(st.lists(st.tuples(st.sampled_from(["", *MARKS]), st.sampled_from(MARKS)), min_size=1, max_size=6))
def test_names_that_could_mark_a_row_survive_the_round_trip(load, faces):
    cards = [Card(series, name if series else f"{name} lido", ("56", "x", "x", "x")) for series, name in faces]
    assert load(deck_csv(Deck("odd", cards))).cards == tuple(cards)


def test_formulas_are_saved_as_text(tmp_path):
    deck = Deck("odd", [replace(CARDS[0], centre="=1+1")])
    save_deck(deck, tmp_path / "odd.xlsx")
    assert ",'=1+1," in deck_csv(deck)
    with zipfile.ZipFile(tmp_path / "odd.xlsx") as archive:
        assert b"=1+1" in archive.read("xl/sharedStrings.xml")
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(("name", "message"), [("a.csv", "exists"), ("a.pdf", "End it in"), ("a.csv/b.csv", "Cannot")])
def test_saving_never_overwrites_or_guesses(tmp_path, name, message):
    (tmp_path / "a.csv").write_text("mine")
    with pytest.raises(InputError, match=message):
        save_deck(default_deck(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def assert_deck_or_input_error(load, content):
    try:
        deck = load(content)
    except InputError as error:
        assert "mazzo.csv" in str(error)
    else:
        assert all(deck_warnings(deck))
        assert load(deck_csv(deck)) == deck


@quick
@given(st.lists(st.tuples(st.integers(1, 57), st.integers(0, 6), st.text(max_size=8)), max_size=3))
def test_any_cells_give_a_deck_or_an_input_error(load, edits):
    assert_deck_or_input_error(load, edited(*edits))


@quick
@given(
    st.sampled_from([b"", SAVED["utf-8"], SAVED["utf-16"], SAVED["xlsx"], SAVED["ods"]]),
    st.integers(0, 8000),
    st.binary(),
)
def test_any_bytes_give_a_deck_or_an_input_error(load, content, place, noise):
    place %= len(content) + 1
    assert_deck_or_input_error(load, content[:place] + noise + content[place + len(noise) :])
