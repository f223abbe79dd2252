"""Plays on the engine named, with plain `numba.njit` in place of each of our decorators.

Prints the rows' signature, and then `pipelines_used()`.
"""

import gc
import sys

import numba
from numba.core.dispatcher import Dispatcher


def variants(engine):
    from cpu_rows import sample
    from helpers import generated_variant, variant
    from spiaggia.mods.loading import shipped_names

    if engine == "lanes":
        return sample()
    modded = [variant(bots="casual", mods=[name]) for name in shipped_names()]
    return [*sample(), *(generated_variant(number, large=number > 25) for number in range(30)), *modded]


def pipelines_used():
    """The classes of pipeline and of cache behind every function that this process has compiled or loaded."""
    used = [one for one in gc.get_objects() if issubclass(type(one), Dispatcher) and one.signatures]
    kinds = {kind for one in used for kind in (one._compiler.pipeline_class, type(one._cache))}
    return sorted(f"{kind.__module__}.{kind.__name__}" for kind in kinds)


if __name__ == "__main__":
    from spiaggia.engine.jit import compiling
    from spiaggia.engine.jit.guards import pipeline

    # This must come before any kernel is imported.
    piece = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)  # Python cannot pass a set of cards
    compiling.phase = compiling.routine = compiling.large_routine = compiling.hot_routine = pipeline.with_guards = piece
    compiling.entry = numba.njit
    del compiling.INLINED["pipeline_class"]
    from helpers import signature

    print(signature(variants(sys.argv[1]), sys.argv[1]), *pipelines_used())
