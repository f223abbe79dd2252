"""After each turn, the next player takes the mover's highest card. The mover gets a power, which lapses unused."""


def after_turn(game):
    game.add_power(1)
    if game.pile_size(game.seat):
        game.steal(game.seat, game.seat % game.players + 1, game.pile_card(game.seat, game.pile_size(game.seat)))
