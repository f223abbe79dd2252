"""A card also fits any corner of a table card of its own series.

Italiano: Una carta va anche su qualsiasi angolo di una carta in tavola della sua serie.
"""


def fits(game, card, slot, corner, usual):
    same_series = game.series(card) == game.series(game.table_card(slot))
    return usual or same_series
