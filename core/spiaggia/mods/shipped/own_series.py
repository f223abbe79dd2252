"""A card also fits any corner of a table card of its own series."""


def fits(game, card, slot, corner, usual):
    same_series = game.series(card) == game.series(game.table_card(slot))
    return usual or same_series
