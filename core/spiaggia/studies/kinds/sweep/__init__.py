"""sweep: every combination of some values, ranked."""

from spiaggia.store.manifest import Manifest
from spiaggia.story.phrases import joined, some_of
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.comparison.spec import OPTIONS, named_variants
from spiaggia.studies.kinds.sweep.race import Race, deciding_metrics
from spiaggia.studies.kinds.sweep.result import SweepResult
from spiaggia.studies.kinds.sweep.spec import SweepSpec


def _purpose(manifest: Manifest) -> str:
    axes = [f"{key} ({some_of(values)})" for key, values in manifest.design["grid"].items()]
    return f"A sweep of {joined(axes)}, from"


KIND = StudyKind(
    name="sweep",
    title="A sweep of settings",
    purpose=_purpose,
    read_spec=SweepSpec.read,
    read_result=SweepResult.read,
    named_variants=named_variants,
    without_flags=(),
    options=(*OPTIONS, "grid", "rank", "race"),
    games_each="variant",
    deciding_metrics=deciding_metrics,
    is_open_ended=lambda manifest: Race.of(manifest) is not None,
)
