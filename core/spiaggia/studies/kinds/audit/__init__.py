"""audit: a designer's whole list of questions, for some sets of rules and some numbers of players."""

from spiaggia.store.manifest import Manifest
from spiaggia.story.phrases import some_of
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.kinds.audit.result import AuditResult
from spiaggia.studies.kinds.audit.spec import DESIGN_WORDS, AuditSpec, own_variants
from spiaggia.studies.training.adapting import weights_products


def _purpose(manifest: Manifest) -> str:
    rivals = manifest.design["names"][1:]
    return f"An audit of {some_of(rivals)}, beside" if rivals else "An audit of"


KIND = StudyKind(
    name="audit",
    title="An audit of the game",
    purpose=_purpose,
    read_spec=AuditSpec.read,
    read_result=AuditResult.read,
    named_variants=own_variants,
    without_flags=(),
    options=("vs", "adapt", "precision"),
    games_each="table",
    players_vary=True,
    products=weights_products,
    design_words=DESIGN_WORDS,
)
