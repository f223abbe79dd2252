"""Once a round, before a turn of theirs, each player may put a table card under the deck and turn up another.

Italiano: Una volta per manche, prima di un suo turno, ognuno può mettere sotto il mazzo una carta in tavola e
scoprirne un'altra.
"""


def before_turn(game):
    if not game.memo[game.seat] and len(game.slots()) > 0 and game.may(game.seat, "wash away a table card"):
        game.memo[game.seat] = 1
        game.wash(game.choose_slot(game.seat, game.slots()))
