"""Capturing a special also steals a card of your choice from a rival's pile.

Italiano: Chi cattura una speciale ruba anche una carta a sua scelta dal mazzetto di un avversario.
"""


def after_capture(game, card):
    if not game.is_special(card):
        return
    victims = [seat for seat in game.rivals(game.seat) if game.pile_size(seat) > 0]
    if len(victims) > 0:
        victim = game.choose_seat(game.seat, victims)
        game.steal(victim, game.seat, game.choose_card(game.seat, game.pile(victim)))
