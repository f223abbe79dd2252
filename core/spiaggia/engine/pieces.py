"""A compiler pipeline for the pieces of a kernel, which only ever run as part of it.

Numba would optimise each piece in full and make machine code of it, and again for each caller on the way up, though
only the last pass is ever run.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler


class _PieceLibrary(codegen.JITCodeLibrary):
    """LLVM code to link into callers."""

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class PiecePipeline(compiler.Compiler):
    apart = False  # whether no argument overlaps another

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, library or _PieceLibrary(target.codegen(), "piece"), *others)
        self.state.flags = self.state.flags.copy()
        self.state.flags.noalias = self.apart


class ApartPipeline(PiecePipeline):
    apart = True
