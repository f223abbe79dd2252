"""Capturing a special also steals a card at random from the largest other pile.

Italiano: Chi cattura una speciale ruba anche una carta a caso dal mazzetto altrui più grande.
"""


def after_capture(game, card):
    if not game.is_special(card):
        return
    victim = game.seat % game.players + 1
    for seat in range(1, game.players + 1):
        if seat != game.seat and game.pile_size(seat) > game.pile_size(victim):
            victim = seat
    if game.pile_size(victim):
        place = 1 + game.random(game.pile_size(victim))
        game.steal(victim, game.seat, game.pile_card(victim, place))
