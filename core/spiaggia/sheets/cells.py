"""What one cell of a sheet says, however it was typed."""

from __future__ import annotations

import re
import unicodedata

from spiaggia.limits import MAX_NAME_LENGTH

FORMULA_STARTS = ("=", "+", "-", "@")
UNCALCULATED = "#UNSAVED!"  # stands for a formula with no stored value, and passes for a formula's error

_BLANKS = ("-", "--", "–", "—", "n/a", "n.d.", "none", "null", "nan")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_COMMENT_MARK = re.compile("#|//")
_BETWEEN_WORDS = re.compile(r'[\s,;|/#()\[\]{}"“”\x00-\x1f\x7f-\x9f]')
_TOTAL = r"(?:(?:sub|sotto)?total[eis]?|tot|sum|somma|count|conteggio)"
_TOTAL_LABEL = re.compile(rf"^\W*{_TOTAL}\b|\b{_TOTAL}\W*$")
# Errors as Excel and LibreOffice show them, in English and Italian. Saved names are lower case, so none matches.
_FORMULA_ERROR = re.compile(r"#(?:N/[AD]|DIV/0!|[A-Z]{3,10}[!?])|Err:5[0-9]{2}")


def tidy(cell: str) -> str:
    """The text in lower case, with single spaces and one spelling of each accent."""
    return " ".join(unicodedata.normalize("NFKC", cell.translate(_INVISIBLE)).lower().split())


def letters(cell: str) -> str:
    """The cell's plain letters and digits, by which headings and keywords are matched."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", cell[:MAX_NAME_LENGTH]).lower())


def name_in(cell: str) -> str:
    """The tidy name, without an apostrophe that escapes it. A word such as `n/a` gives an empty text."""
    name = tidy(cell)
    guarded = name[1:]
    if name.startswith("'") and (needs_apostrophe(guarded) or guarded.startswith(FORMULA_STARTS) or marks_row(guarded)):
        return guarded
    return "" if name in _BLANKS else re.sub(r"\A\?+\Z", "?", name)


def text_in(cell: str) -> str:
    """Free text, in its own letter case and lines. As in a name, `n/a` is empty and an apostrophe escapes."""
    lines = (" ".join(re.sub("[\x00-\x1f\x7f-\x9f]", " ", line).split()) for line in cell.splitlines())
    return _unescaped(unicodedata.normalize("NFC", "\n".join(filter(None, lines))))


def path_in(cell: str) -> str:
    """A path, with its spaces and accents unchanged. One copied from Windows may have quotes and backslashes."""
    return _unescaped(cell.strip()).strip('"').replace("\\", "/").replace("\0", "")


def _unescaped(text: str) -> str:
    if text.startswith("'") and (needs_apostrophe(tidy(text[1:])) or text[1:].startswith(FORMULA_STARTS)):
        return text[1:]
    return "" if tidy(text) in _BLANKS else text


def words_in(cell: str) -> list[str]:
    """The tidy words of a list such as `a, b`, `a b`, `#a #b` or `['a', 'b']`."""
    words = (word.strip("'‘’.") for word in _BETWEEN_WORDS.split(name_in(cell)))
    return [word for word in words if word and word not in _BLANKS]


def needs_apostrophe(name: str) -> bool:
    """Whether a name must be written after an apostrophe to be read back as it is."""
    return name in _BLANKS or name.startswith("'")


def marks_row(cell: str) -> bool:
    """Whether a row that starts with this cell may be taken for a comment or for totals."""
    return commented_text(cell) is not None or is_total_label(cell)


def commented_text(cell: str) -> str | None:
    """What follows a leading `#` or `//`, with any space between them. None if there is no such mark."""
    text = tidy(cell)
    mark = _COMMENT_MARK.match(text)
    return text[mark.end() :] if mark and not is_formula_error(cell) else None


def is_total_label(cell: str) -> bool:
    text = tidy(cell)[:MAX_NAME_LENGTH]
    return not text.startswith("'") and bool(_TOTAL_LABEL.search(text))


def is_formula_error(cell: str) -> bool:
    return bool(_FORMULA_ERROR.fullmatch(cell.strip()))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+(?:[.,][0-9]+)* ?%?", tidy(cell)))


def count_in(cell: str) -> int | None:
    """The count in `2`, `2.0`, `2,00`, `x2` or `2x`. None for anything else: `2.000` may mean two thousand."""
    count = re.fullmatch(r"(?:[x×] ?)?([0-9]{1,9})(?:[.,]00?)?(?: ?[x×])?", tidy(cell))
    return int(count[1]) if count else None


def signed_number_in(cell: str) -> int | None:
    """Like `count_in`, but the count may follow a sign, or stand in brackets as an accountant's negative number."""
    text = tidy(cell).removeprefix("'")  # a spreadsheet's mark for text
    if negative := re.fullmatch(r"[-−–—] ?(.+)|\((.+)\)", text):
        count = count_in(negative[1] or negative[2])
        return count and -count
    return count_in(text.removeprefix("+"))
