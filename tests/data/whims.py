"""Every question, and every action that came with them, at random."""


def anything(game):
    seat, whim = 1 + game.random(game.players), game.random(24)
    if whim < 3:
        card = game.choose_card(seat, game.hand(seat))
        takers = [other for other in game.rivals(seat) if game.hand_size(other) < 8]
        if card >= 0 and len(takers) > 0:
            game.give(seat, game.choose_seat(seat, takers), card)
    elif whim == 3 and game.hand_size(seat) > 1 and game.may(seat, "bank a card"):
        game.bank(seat, game.choose_card(game.seat, game.hand(seat)))
    elif whim in (4, 5) and len(game.slots()) > 0:
        game.wash(game.choose_slot(seat, game.slots()))
    elif whim == 6:
        game.add_points(game.team(seat), game.deal_secret(seat, 3))
    elif whim == 7 and game.pile_size(seat) > 0:
        game.steal(seat, game.seat, game.choose_card(game.seat, game.pile(seat)))
    elif whim == 8 and game.hand_size(seat) < 8:
        game.draw(seat)
        if game.hand_size(seat) > 0 and game.may(seat, "bury a card"):
            game.bury(seat, game.choose_card(seat, game.hand(seat)))


def after_deal(game):
    anything(game)


def before_turn(game):
    anything(game)


def after_move(game, card, slot, corner):
    anything(game)


def after_capture(game, card):
    anything(game)


def after_turn(game):
    anything(game)


def score(game, seat):
    return game.secret(seat)
