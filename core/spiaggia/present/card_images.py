"""The pictures that a deck's `image` column names, to be put inside a page."""

from __future__ import annotations

import base64
import io
import warnings
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from spiaggia.errors import InputError
from spiaggia.game.deck import Deck
from spiaggia.limits import MAX_FILE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGES_BYTES
from spiaggia.sheets.text import read_bytes
from spiaggia.story.phrases import card_name

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")  # which every browser shows
_SHRINK = "Save it smaller: 1,000 pixels across is enough for a card."
_MOST_LISTED = 10


def _unreadable(path: Path) -> InputError:
    return InputError(f"{path} is not a whole PNG, JPEG, GIF, WebP or SVG picture. Save it as one of those.")


def _svg_type(path: Path, content: bytes) -> str:
    try:
        if ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg":
            return "image/svg+xml"
    except (ElementTree.ParseError, LookupError, ValueError):  # the last two for its encoding
        pass
    raise _unreadable(path)


def _raster_type(path: Path, content: bytes) -> str:
    too_large = InputError(f"{path} is over the limit of {MAX_IMAGE_PIXELS // 10**6} million pixels. {_SHRINK}")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            if image.width * image.height <= MAX_IMAGE_PIXELS:
                image.load()
                return Image.MIME[image.format or ""].replace("mpo", "jpeg")  # a phone's JPEG may hold several
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise _unreadable(path) from None
    raise too_large


def _address(path: Path) -> str:
    """The picture itself, as a `data:` address."""
    if path.is_file() and (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(f"{path} is {size / 10**6:.1f} MB, over the limit of {MAX_FILE_BYTES // 10**6} MB. {_SHRINK}")
    if path.exists() and not path.is_file():
        raise _unreadable(path)
    content = read_bytes(path)
    kind = _svg_type(path, content) if path.suffix.lower() == ".svg" else _raster_type(path, content)
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def card_images(deck: Deck) -> dict[str, str]:
    """Each image's address, by its path. One error lists every problem."""
    first_cards: dict[str, int] = {}  # for each image, the first card that has it
    for number, card in enumerate(deck.cards):
        if card.image:
            first_cards.setdefault(card.image, number)
    addresses, problems = {}, []
    for image, number in first_cards.items():
        try:
            addresses[image] = _address(Path(image))
        except (InputError, OSError) as error:
            problems.append(f"The image of {card_name(deck, number)}: {error}")
    if problems:
        more = [f"...and {len(problems) - _MOST_LISTED} more."] if len(problems) > _MOST_LISTED else []
        hint = "A deck names its images from its own folder, and they must be files on this machine."
        raise InputError("\n".join([*problems[:_MOST_LISTED], *more, hint]))
    if (size := sum(Path(image).stat().st_size for image in addresses)) > MAX_IMAGES_BYTES:
        raise InputError(
            f"The images come to {size / 10**6:.0f} MB, over the limit of {MAX_IMAGES_BYTES // 10**6} MB. "
            "Save them smaller: 1,000 pixels across is enough for a card."
        )
    return addresses
