"""The rules sheet and the print-and-play cards, as Chromium prints them."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image

import spiaggia
from spiaggia.game.deck import COLUMNS, Card, Deck, default_deck
from spiaggia.limits import MAX_FIGURES
from spiaggia.mods.loading import load_mod, shipped_names
from spiaggia.present.symbols import emblems, symbols

WORDY = "teams=2,turn_limit=5,wave_limit=2,stuck=swap_hand,stalemate=redeal_table,max_rescues=3,target_score=50"


PIXELS = 96 / 25.4  # in a millimetre
SPILLING = """() => [...document.querySelectorAll(".centre")].filter(centre => [...centre.children].some(part => {
    const [box, frame] = [part, centre].map(one => one.getBoundingClientRect());
    return box.top < frame.top - 1 || box.bottom > frame.bottom + 1 || box.height < 8;
})).map(centre => centre.innerText)"""


def write_deck(file, *extras, columns="text,image"):
    """The built-in deck, whose first cards have these further cells."""
    more = [*extras, *[""] * 56]
    rows = [",".join([*card.row, cells]) for card, cells in zip(default_deck().cards, more, strict=False)]
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("\n".join([f"{','.join(COLUMNS)},{columns}", *rows]), encoding="utf-8")


def pages_of(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize(("language", "words"), [("en", "at most 5 cards"), ("it", "al massimo 5 carte")])
def test_the_longest_sheet_is_one_page_with_its_mods(command, visit, language, words):
    wordiest = sorted(shipped_names(), key=lambda name: -len(load_mod(name).meaning))
    mods = " ".join(f"--mod {name}" for name in list(dict.fromkeys(["catch_up", "own_series", *wordiest]))[:8])
    done = command(f"rules --sheet --language {language} --set {WORDY} {mods} --set catch_up.bonus=17 --title <b>")
    assert (done.status, done.err) == (0, "")
    page = visit("rules-sheet.html")
    text, mod = page.inner_text("body"), load_mod("own_series")
    assert all(part in text for part in (words, "17", "<b>", mod.rule if language == "en" else mod.italian_rule))
    assert pages_of(page) == 1


def test_a_sheet_warns_of_an_untranslated_mod_and_overwrites_nothing(command):
    Path("mine.py").write_text('"""All gain a point."""\ndef score(game, seat):\n    return 1\n')
    assert "Italiano:" in command("rules --sheet --language italiano --mod mine.py").err
    assert "All gain a point." in Path("rules-sheet.html").read_text(encoding="utf-8")
    for words, message in (("--sheet", "--overwrite"), ("--sheet --to a.pdf", ".html"), ("--language it", "--sheet")):
        assert message in command(f"rules {words}").err


def test_each_back_is_printed_behind_its_front(command, visit):
    assert command("deck print").status == 0
    page, cards = visit("cards.html", width=900), default_deck().cards
    assert pages_of(page) == 14
    places = (
        "all => all.map(one => [one.offsetLeft, one.offsetTop - one.parentNode.firstElementChild.offsetTop, "
        "one.innerText])"
    )
    leaves, found = page.locator(".page").all(), []
    for fronts, backs in zip(leaves[::2], leaves[1::2], strict=True):
        behind = sorted(backs.locator(".back").evaluate_all(places), key=lambda one: (one[1], -one[0]))
        found += zip(fronts.locator(".front").all_inner_texts(), (text for *_, text in behind), strict=True)
    for card, (front, back) in zip(cards, found, strict=True):
        assert front.split() == [*card.corners, card.series or "special", card.centre]
        assert back.split() == [card.beach, "·", card.half]


def test_every_figure_has_a_symbol_of_its_own_even_in_grey():
    deck = Deck("many", [Card("sole", f"figure{n}", (f"figure{n}",) * 4) for n in range(MAX_FIGURES)])
    assert len({(symbol.path, symbol.is_solid) for symbol in symbols(deck).values()}) == MAX_FIGURES


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ("youngest", "to the left", "A capture")), ("it", ("giovane", "sinistra", "cattura:"))],
)
def test_a_sheet_says_who_starts_and_which_way_and_pictures_a_move(command, visit, language, words):
    for rules in ("printed", "family --mod thief --title Mine"):
        assert command(f"rules --sheet --overwrite --language {language} --rules {rules}").status == 0
        page = visit("rules-sheet.html")
        assert [word for word in words if word not in page.inner_text("body")] == []
        assert page.locator("figure svg").count() == 2 and pages_of(page) == 1


def test_the_series_are_the_rulebooks_whatever_their_order_and_no_figure_looks_like_one():
    names = ["stella", "blue gull", "sole rosso", "pesce", "luna", "luna piena"]
    deck = Deck("mixed", [Card(names[n % 6], f"figure{n}", (f"figure{n}",) * 4) for n in range(MAX_FIGURES)])
    found = emblems(deck)
    red, green, blue = zip(*(bytes.fromhex(found[name].ink[1:]) for name in names[1:5]), strict=True)
    assert [max(range(4), key=amounts.__getitem__) for amounts in (red, green, blue)] == [1, 2, 0]
    assert max(red[3], green[3], blue[3]) < 32
    assert len({(found[name].path, found[name].number) for name in names}) == 6
    assert {one.path for one in found.values()}.isdisjoint(symbol.path for symbol in symbols(deck).values())


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_cards_keep_their_size_and_backs_survive_a_shift_of_3_mm(command, visit, paper, points):
    assert command(f"deck print --paper {paper}").status == 0
    page = visit("cards.html", width=900)
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", page.pdf(prefer_css_page_size=True))
    assert [tuple(map(float, size)) for size in sizes] == [pytest.approx(points, abs=1)] * 14
    front = page.locator(".front").first.bounding_box()
    assert (front["width"], front["height"]) == pytest.approx((63 * PIXELS, 88 * PIXELS), abs=0.1)
    backs = page.locator(".page").nth(1)
    origin, picture, edges = backs.bounding_box(), Image.open(io.BytesIO(backs.screenshot())).convert("RGB"), set()
    assert origin["width"] == pytest.approx(points[0] * 96 / 72, abs=1)
    for box in (back.bounding_box() for back in backs.locator(".back").all()):
        for shift in (-3 * PIXELS, 3 * PIXELS):
            left, top = box["x"] - origin["x"] + shift, box["y"] - origin["y"] + shift
            right, bottom = left + box["width"], top + box["height"]
            cuts = [(left, top, right, top + 1), (left, bottom, right, bottom + 1)]
            cuts += [(left, top, left + 1, bottom), (right, top, right + 1, bottom)]
            edges |= {colour for cut in cuts for _, colour in picture.crop(cut).getcolors()}
    assert len(edges) == 1 and edges != {(255, 255, 255)}
    assert "a4" in command("deck print --paper legal --overwrite").err


def test_points_tags_text_and_images_are_printed(command, visit):
    texts = ["Più <b>SU</b>!", "Many more words here. " * 17, "WWW MMM " * 20]
    write_deck(
        "box/deck.csv",
        f"-3,Wild,{texts[0]},art\\red.png",
        f",,{texts[1]},art/red.png",
        f",,{texts[2]},b.svg",
        columns="points,tags,Testo,Image",
    )
    Path("box/art").mkdir()
    Image.new("RGB", (30, 20), (255, 0, 0)).save("box/art/red.png")
    Path("box/b.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>')
    said = command("deck print box/deck.csv")
    assert (said.status, said.err) == (0, "")
    page = visit("cards.html", width=900)
    first = page.locator(".front").first
    assert [text for text in ("-3 pt", "wild", texts[0], "tipo01") if text not in first.inner_text()] == []
    picture = Image.open(io.BytesIO(first.locator(".image").screenshot())).convert("RGB")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == (255, 0, 0)
    assert page.content().count("data:image/png") == 1
    assert page.evaluate(SPILLING) == []


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (",read.png", "There is no file .*read.png. Did you mean 'red.png'"),
        (",heavy.png", "6.0 MB, over the limit of 5 MB. Save it smaller"),
        (",vast.png", "over the limit of 25 million pixels"),
        (",cut.png", "not a whole PNG"),
        (",deck.csv", "not a whole PNG"),
        (",words.svg", "not a whole PNG"),
        (",.", "not a whole PNG"),
        ("word " * 120 + ",", "do not fit on"),
    ],
)
def test_what_cannot_be_printed_is_refused_by_its_card_but_still_plays(command, cells, message):
    write_deck("deck.csv", "", cells)
    Image.effect_noise((64, 64), 9).save("red.png")
    Image.new("1", (6000, 5000)).save("vast.png")
    for name, content in (
        ("heavy.png", bytes(6_000_000)),
        ("cut.png", Path("red.png").read_bytes()[:900]),
        ("words.svg", b"<p/>"),
    ):
        Path(name).write_bytes(content)
    said = command("deck print deck.csv")
    assert said.status == 2 and "luna tipo02 #1" in said.err and re.search(message, said.err)
    assert not Path("cards.html").exists()
    assert command("run --deck deck.csv --games 1").status == 0


@pytest.mark.parametrize("copy", ["copy.csv", "copy.xlsx"])
def test_text_and_images_survive_saving_and_change_no_study(command, copy):
    write_deck("box/deck.csv", '"Two\nLines, è",art/a.png', "'=1+1,", "'none,", "n/a,-")
    deck = spiaggia.load_deck("box/deck.csv")
    wanted = [("Two\nLines, è", str(Path("box/art/a.png").absolute())), ("=1+1", ""), ("none", ""), ("", "")]
    assert command(f"deck show box/deck.csv --to {copy}").status == 0
    for cards in (deck.cards, spiaggia.load_deck(copy).cards):
        assert [(card.text, card.image) for card in cards[:4]] == wanted
    study = spiaggia.run(games=2, deck=deck, out="run")
    assert deck.cards == default_deck().cards and study.summary()["deck"]["reconstructed"]
    assert not any(b"a.png" in path.read_bytes() for path in Path("run").glob("*.*"))


def test_an_images_name_is_taken_as_it_is_written(command):
    names = ["Screenshot 9.41\u202fAM.png", "two  spaces.png", "citta\u0300.png"]
    write_deck("deck.csv", *(f",{name}" for name in names), ",#VALUE!", columns="description,image")
    for name in names:
        Image.new("RGB", (2, 2)).save(name)
    said = command("deck print deck.csv")
    assert said.status == 0 and "head it 'text'" in said.err and "a picture inside a sheet is not read" in said.err
