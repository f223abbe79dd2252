"""playtests: are the scores of real games plausible under a reading of the rules, a deck, or a kind of player?"""

from spiaggia.store.keep import Keep
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.kinds.playtests.result import PlaytestsResult
from spiaggia.studies.kinds.playtests.spec import PlaytestsSpec

KIND = StudyKind(
    name="playtests",
    title="Real games against simulated ones",
    purpose=lambda manifest: "A test of real scores against",
    read_spec=PlaytestsSpec.read,
    read_result=PlaytestsResult.read,
    options=("sheet", "vs"),
    without_flags=("tolerance", "seconds_per_move", "keep"),  # it always keeps the rounds
    design_words={"sheet": "the sheet has other scores"},
    games=20_000,
    slow_games=500,
    games_each="variant",
    keep=Keep.ROUNDS,
)
