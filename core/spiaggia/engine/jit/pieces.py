"""A compiler pipeline for the pieces of a kernel, which only ever run as part of it.

Numba would fully optimise each piece and make machine code of it, and again inside each of its callers, although only
the outermost copy ever runs.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import codegen, compiler


def write_out(head: ir.Block, copies: int) -> None:
    """Have LLVM unroll the loop that starts at this block into exactly this many copies."""
    head.copies = copies


def _mark_loops(function: ir.Function) -> None:
    """Pass `write_out`'s counts to LLVM, on each jump back to a loop's head. The metadata must list itself first."""
    module, orders = function.module, {}
    for block in function.blocks:
        if hasattr(block, "copies"):
            count = module.add_metadata(["llvm.loop.unroll.count", ir.IntType(32)(block.copies)])
            orders[block] = order = ir.MDValue(module, [], name=str(len(module.metadata)))
            order.operands = (order, count)
        for target in block.terminator.operands:
            if isinstance(target, ir.Block) and target in orders:
                block.terminator.set_metadata("llvm.loop", orders[target])


def _align_stack(function: ir.Function) -> None:
    """Without this, LLVM spills vectors across two cache lines, and reading them back is slow."""
    values = (instruction for block in function.blocks for instruction in block.instructions)
    if any(isinstance(value.type, ir.VectorType) for value in values):
        function.attributes.alignstack = 64
        function.attributes.add("nounwind")  # llvmlite writes the alignment only beside another attribute


class _PieceLibrary(codegen.JITCodeLibrary):
    """LLVM code to link into callers."""

    is_apart = False

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if function.blocks:
                _mark_loops(function)
                _align_stack(function)
                if self.is_apart:
                    function.attributes.add("noinline")
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Only a kernel's entry calls this, so each piece is copied once, and not into each of its callers."""
        whole = _own_module(self).clone()
        for library in reversed(_callees_first(self, [])[:-1]):  # LLVM links a function only if it has a caller
            whole.link_in(_own_module(library), preserve=True)
        return whole


def _own_module(library: Any) -> Any:
    """A piece's code without that of its callees, or all the code of anything else."""
    if isinstance(library, _PieceLibrary):
        return codegen.JITCodeLibrary._get_module_for_linking(library)
    return library._get_module_for_linking()


def _callees_first(library: Any, found: list[Any]) -> list[Any]:
    """Add a library to `found`, after all that it calls."""
    if library not in found:
        for callee in library._linking_libraries if isinstance(library, _PieceLibrary) else ():
            _callees_first(callee, found)
        found.append(library)
    return found


class PiecePipeline(compiler.Compiler):
    is_apart = hot = False  # see `large_routine` and `hot_routine`

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        if library is None:
            library = _PieceLibrary(target.codegen(), "piece")
            library.is_apart = self.is_apart
        super().__init__(typing, target, library, *others)
        self.state.flags = self.state.flags.copy()
        self.state.flags.noalias = self.hot


class ApartPipeline(PiecePipeline):
    is_apart = True


class HotPipeline(ApartPipeline):
    hot = True
