"""After the deal, everyone chooses a card, and then all pass theirs to the next player.

Italiano: Dopo la distribuzione ognuno sceglie una carta, e poi tutti la passano al giocatore successivo.
"""


def after_deal(game):
    chosen = [game.choose_card(seat, game.hand(seat)) for seat in range(1, game.players + 1)]
    for seat in range(1, game.players + 1):
        game.give(seat, seat % game.players + 1, chosen[seat - 1])
