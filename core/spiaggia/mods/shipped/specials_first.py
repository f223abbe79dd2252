"""While a special lies on the table, cards may be laid only on specials.

Italiano: Finché in tavola c'è una speciale, si possono giocare carte solo sulle speciali.
"""


def allows(game, card, slot, corner):
    if game.is_special(game.table_card(slot)):
        return True
    for other in range(1, game.table_size + 1):
        lying = game.table_card(other)
        if lying >= 0 and game.is_special(lying):
            return False
    return True
