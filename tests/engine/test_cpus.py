"""The same rows from code compiled for lesser CPUs."""

import pytest

from cpu_rows import sample
from helpers import run_script, signature
from spiaggia.engine.compiling import FEATURES

HASWELL = ("sse2", "ssse3", "sse4.1", "sse4.2", "popcnt", "avx", "avx2", "bmi", "bmi2")


@pytest.fixture(scope="module")
def native():
    return signature(sample(), "lanes")


@pytest.mark.slow
def test_a_generic_cpu_gives_the_same_rows(native):
    found = run_script("cpu_rows.py", "lanes", "scalar", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert found == ["32", native, native]


@pytest.mark.skipif(not FEATURES.issuperset(HASWELL), reason="this CPU cannot run AVX2 code")
def test_a_cpu_with_only_avx2_gives_the_same_rows(native):
    features = ",".join(f"+{name}" for name in HASWELL)
    assert run_script("cpu_rows.py", "lanes", NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES=features) == ["64", native]
