"""How `search:N` answers a mod's question: as it chooses a move, with the options for candidates."""

from spiaggia.engine.card_sets import each_card
from spiaggia.engine.jit.compiling import Array, Record, entry, phase
from spiaggia.engine.mods.retracing import retrace
from spiaggia.engine.mods.trials import best_answer
from spiaggia.engine.mods.worlds import find_world
from spiaggia.engine.scalar.fits import find_matches
from spiaggia.engine.scalar.knowledge import known_to, start_knowledge
from spiaggia.engine.scalar.phases import settle
from spiaggia.engine.scalar.position import copy_position
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.engine.scalar.resuming import resume
from spiaggia.engine.scalar.rounds import play_out
from spiaggia.engine.search import Workspace, add_values, drop_worse_half, stage_worlds, thin_out
from spiaggia.engine.streams import SEARCH, mix, start_stream, stream_key


@phase
def _play_world(setup: Record, desk: Record, work: Workspace, candidates: int) -> bool:
    """Play each candidate in one new world, if one is found. `work.out` gets a column for each."""
    rollout, world, at = work.rollout[0], work.worlds[0], work.worlds[1]
    if not find_world(setup, desk, world, work.stream, True):
        return False
    viewer = desk.script[desk.number].seat
    start_knowledge(setup, world, viewer, known_to(desk.before, viewer))
    find_matches(setup, world)
    world.turns_left = setup.players + 1
    its_desk = desk_of(rollout)
    for candidate in range(candidates):
        retrace(setup, desk, world, work.moves[candidate], 0)
        for number in range(desk.number + 1):
            its_desk.script[number] = desk.retraced[number]
        its_desk.given = desk.number + 1
        copy_position(setup, at, world)
        settle(rollout, at, None, resume(rollout, at, None, desk))
        play_out(rollout, at, work.out, candidate)
        work.columns[candidate] = candidate
    return True


@entry
def search_answer(setups: Array, work: Workspace, budget: int, seed: int, game: int, round_: int, asked: int) -> int:
    """Answer the question that the setup's desk is waiting on. `asked` counts the round's earlier ones for Python."""
    setup, desk = setups[0], desk_of(setups[0])
    question = desk.script[desk.number]
    start_stream(work.stream, mix(stream_key(seed, game, round_, SEARCH), -2 - asked))
    for seat in range(setup.players):
        work.rollout[0].seat_memory[seat] = setup.seat_memory[question.seat]
    work.moves[0] = own_answer = best_answer(setup, desk, work.stream)
    candidates, seen = 1, 0
    for option in each_card(question.options):
        if option != own_answer:
            work.moves[candidates] = option
            candidates += 1
    candidates = thin_out(work, candidates, budget)
    for candidate in range(candidates):
        work.values[candidate] = 0
    while 1 < candidates <= budget:
        worlds = stage_worlds(candidates, budget)
        for _ in range(worlds):
            if not _play_world(setup, desk, work, candidates):
                return work.moves[0]
            add_values(setup, question.seat, work, candidates, candidates, 0, 1)
        budget, seen = budget - worlds * candidates, seen + worlds
        candidates = drop_worse_half(setup, work, candidates, own_answer, seen)
    return work.moves[0]
