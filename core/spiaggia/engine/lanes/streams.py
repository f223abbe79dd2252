"""The vector twin of `engine/streams.py`: a stream in each lane, and WIDTH shuffles at once."""

from __future__ import annotations

from spiaggia.engine.compiling import Array, Record, phase, routine
from spiaggia.engine.lanes.state import put
from spiaggia.engine.setup import JOKER
from spiaggia.engine.simd.vectors import WIDTH, Lanes, Mask, any_lane, load, lookup, scale, splat, store, where, widen
from spiaggia.engine.simd.words import rows_to_words
from spiaggia.engine.streams import DEAL, stream_key

Streams = tuple[Lanes, Lanes, Lanes, Lanes]


@phase
def start_stream(streams: Array, lane: int, key: int) -> None:
    for word in range(4):
        streams[word, lane] = (key >> 16 * word) & 0xFFFF


@phase
def load_streams(streams: Array) -> Streams:
    return load(streams[0]), load(streams[1]), load(streams[2]), load(streams[3])


@phase
def advance(streams: Streams) -> tuple[Lanes, Streams]:
    """The next word, and the streams after it."""
    a, b, c, counter = streams
    word = a + b + counter
    return word, (b ^ b >> 5, c + (c << 3), (c << 6 | c >> 10) + word, counter + 1)


@phase
def put_streams(drawing: Mask, streams: Array, moved: Streams) -> None:
    put(drawing, streams[0], moved[0])
    put(drawing, streams[1], moved[1])
    put(drawing, streams[2], moved[2])
    put(drawing, streams[3], moved[3])


@phase
def next_word(streams: Array, drawing: Mask) -> Lanes:
    """Only the streams in `drawing` move on."""
    word, moved = advance(load_streams(streams))
    put_streams(drawing, streams, moved)
    return word


@phase
def below(streams: Array, drawing: Mask, bound: Lanes) -> Lanes:
    return scale(next_word(streams, drawing), widen(bound))


@phase
def exactly_below(streams: Array, bound: int) -> Lanes:
    word, unfair = next_word(streams, splat(True)), 65536 % bound
    while any_lane(word * bound < unfair):
        again = word * bound < unfair
        word = where(again, next_word(streams, again), word)
    return scale(word, widen(splat(bound)))


@routine
def shuffle(setup: Record, s: Record, seed: int, first: int, columns: Array, round_: int) -> None:
    """Shuffle for the games in the next WIDTH `columns`, into `orders` and `order_words`."""
    for lane in range(min(WIDTH, len(columns))):
        start_stream(s.deal_stream, lane, stream_key(seed, first + columns[lane], round_, DEAL))
    words = setup.cards + 7 >> 3
    for i in range(setup.cards):
        j = exactly_below(s.deal_stream, i + 1)
        for word in range(i + 7 >> 3):  # rows from i on hold nothing yet, so they may be changed too
            for k in range(8):
                put(load(s.orders[word, k]) == j, s.orders[word, k], i)
        store(s.orders[i >> 3, i & 7], j)
    for word in range(words):
        for k in range(8):
            card = load(s.orders[word, k])
            store(s.orders[word, k], card | lookup(setup.centres, card) & JOKER)
        rows_to_words(s.orders[word], s.order_words[word])
