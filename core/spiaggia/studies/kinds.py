"""Every kind of study, by name."""

from spiaggia.studies.cards import CARDS
from spiaggia.studies.comparisons import COMPARE, RUN, SWEEP
from spiaggia.studies.ladder import LADDER
from spiaggia.studies.tournament import TOURNAMENT
from spiaggia.studies.train import TRAIN
from spiaggia.studies.tune import TUNE

KINDS = {kind.name: kind for kind in (RUN, COMPARE, SWEEP, CARDS, TUNE, TOURNAMENT, LADDER, TRAIN)}
