"""Optuna's TPE sampler, proposing sets of changes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from spiaggia.game.rules import Value

if TYPE_CHECKING:
    import optuna

Changes: TypeAlias = dict[str, Value]


class Sampler:
    """`axes` has the values that each key may change to."""

    def __init__(self, study: optuna.Study, axes: Mapping[str, Sequence[Value]]) -> None:
        self._study, self._axes = study, axes
        self._asked: list[optuna.Trial] = []

    def propose(self, count: int) -> list[Changes]:
        self._asked = [self._study.ask() for _ in range(count)]
        return [
            {
                key: values[ask.suggest_categorical(key, range(len(values)))]
                for key, values in self._axes.items()
                if ask.suggest_categorical(f"change {key}", (False, True))
            }
            for ask in self._asked
        ]

    def propose_instead(self, wanted: Sequence[Changes]) -> list[Changes]:
        """Withdraw the latest proposals, and make these."""
        import optuna

        for ask in self._asked:
            self._study.tell(ask, state=optuna.trial.TrialState.FAIL)
        for changes in wanted:
            switches = {f"change {key}": key in changes for key in self._axes}
            self._study.enqueue_trial(switches | {key: self._axes[key].index(value) for key, value in changes.items()})
        return self.propose(len(wanted))

    def tell(self, costs: Sequence[float]) -> None:
        """How the latest proposals did. Lower is better."""
        for ask, cost in zip(self._asked, costs, strict=True):
            self._study.tell(ask, cost)


@contextmanager
def seeded_sampler(axes: Mapping[str, Sequence[Value]], seed: int) -> Iterator[Sampler]:
    """Optuna logs nothing meanwhile."""
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield Sampler(optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32)), axes)
    finally:
        optuna.logging.set_verbosity(verbosity)
