"""tune: the fewest changes to the rules that meet some goals."""

from spiaggia.store.manifest import Manifest
from spiaggia.story.phrases import joined
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.kinds.tune.goals import Goal
from spiaggia.studies.kinds.tune.result import TuneResult, goal_names, products, winning_set
from spiaggia.studies.kinds.tune.spec import TuneSpec


def _purpose(manifest: Manifest) -> str:
    return f"A search for {joined([str(Goal(*goal)) for goal in manifest.design['goals']])}, from"


KIND = StudyKind(
    name="tune",
    title="A search for house rules",
    purpose=_purpose,
    read_spec=TuneSpec.read,
    read_result=TuneResult.read,
    options=("goal", "allow", "trials", "metrics"),
    games_each="trial",
    without_flags=("tolerance",),
    deciding_metrics=goal_names,
    extends=False,
    products=products,
    sample_set=winning_set,
)
