"""The pipeline that compiles a mod's function with a guard beside each operation.

This subclasses the step at which Numba turns typed code into LLVM's. The types are known there, and a guard changes
neither them nor what Numba emits for the operation itself.
"""

from __future__ import annotations

import collections
import functools
import operator
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import compiler, compiler_machinery, ir, ir_utils, lowering, typed_passes, untyped_passes
from numba.core.dispatcher import Dispatcher

from spiaggia.engine.jit.guards import arithmetic, comparisons, containers, indexes
from spiaggia.engine.jit.guards.operation import UNPACKING, Operation
from spiaggia.engine.jit.lists import roomy_list
from spiaggia.mods.rewriting.pauses import TURNS

_GUARDS = (*containers.GUARDS, *arithmetic.GUARDS, *comparisons.GUARDS, *indexes.GUARDS)
_MODULAR = (operator.add, operator.sub, operator.mul)  # whose low bits depend only on their operands' low bits


def with_guards(function: FunctionType) -> Any:
    """Like `numba.njit`, but only compiled code can call the result."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, pipeline_class=_Guarded, **options)


def _guard(operation: Operation) -> None:
    if isinstance(operation.what, types.RecursiveCall):
        operation.refuse("this function calls itself, which compiled code cannot do safely. Use a loop.")
    if isinstance(operation.what, types.FunctionType):
        operation.refuse("compiled code cannot choose a function as it runs. Call each by its name, under an if.")
    for guarded, guard in _GUARDS:
        if operation.what in guarded:
            guard(operation)


def _method_name(key: Any) -> str:
    """Numba's key for a method is like "list.append", or a type and a name."""
    return key[-1] if isinstance(key, tuple) else str(key).rpartition(".")[2]


class _GuardedLowering(lowering.Lower):
    def lower_inst(self, statement: Any) -> None:
        operation = self._operation(statement)
        if operation:
            if isinstance(statement, ir.Assign) and (signature := self.fndesc.calltypes.get(statement.value)):
                operation.require_not_none(signature.args)
            _guard(operation)
        super().lower_inst(statement)
        if operation:
            arithmetic.require_finite_result(operation)

    def lower_expr(self, kind: Any, value: Any) -> Any:
        if value.op == "build_list" and not value.items and type(kind) is types.List:
            return roomy_list(self.context, self.builder, kind)
        return super().lower_expr(kind, value)

    def _operation(self, statement: Any) -> Operation | None:
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = statement.index if isinstance(statement, ir.SetItem) else statement.index_var
            return Operation(self, operator.setitem, [statement.target, index, statement.value])
        if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
            return None
        value, result = statement.value, statement.target
        match value.op:
            case "binop":
                return Operation(self, value.fn, [value.lhs, value.rhs], result, result.name in self._masked)
            case "inplace_binop":
                what = value.fn if self.typeof(value.lhs.name).mutable else value.immutable_fn
                may_wrap = TURNS in value.lhs.name  # the time limit keeps our own loop counter small
                return Operation(self, what, [value.lhs, value.rhs], result, may_wrap)
            case "unary":
                return Operation(self, value.fn, [value.value], result)
            case "getitem":
                return Operation(self, operator.getitem, [value.value, value.index], result)
            case "static_getitem" if value.index_var is not None:
                return Operation(self, operator.getitem, [value.value, value.index_var], result)
            case "exhaust_iter":
                return Operation(self, UNPACKING, [value.value], result)
            case "call" if value.vararg is None:
                callee, arguments = self.typeof(value.func.name), [*value.args, *(one for _, one in value.kws)]
                if isinstance(callee, types.BoundFunction):
                    return Operation(self, _method_name(callee.typing_key), [value.func, *arguments], result)
                return Operation(self, getattr(callee, "typing_key", callee), arguments, result)
        return None

    @functools.cached_property
    def _masked(self) -> set[str]:
        """The variables of which only the low bits are used, as in `(a * b) & 255`. These may overflow."""
        statements = [one for block in self.blocks.values() for one in block.body]
        mentions = collections.Counter(variable.name for one in statements for variable in one.list_vars())
        masked: set[str] = set()
        for statement in reversed(statements):
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                operands = self._masked_by(statement.value, statement.target.name in masked)
                masked |= {operand.name for operand in operands if mentions[operand.name] == 2}  # set, and used here
        return masked

    def _masked_by(self, value: Any, is_masked: bool) -> Iterator[Any]:
        if value.op != "binop":
            return
        left, right = (getattr(self.typeof(side.name), "literal_value", -1) for side in (value.lhs, value.rhs))
        if (value.fn is operator.and_ and max(left, right) >= 0) or (is_masked and value.fn in _MODULAR):
            yield from (value.lhs, value.rhs)
        elif value.fn is operator.mod and isinstance(right, int) and right > 0 and right.bit_count() == 1:
            yield value.lhs  # `% 2**n` keeps the low n bits


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LowerWithGuards(typed_passes.NativeLowering):
    _name = "lower_with_guards"

    @property
    def lowering_class(self) -> type:
        return _GuardedLowering


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _GuardInnerFunctions(untyped_passes.MakeFunctionToJitFunction):
    """An inner function that is passed on, such as a `key`, is compiled separately, and needs guards too."""

    _name = "guard_inner_functions"

    def run_pass(self, state: Any) -> bool:
        assignments = [one for block in state.func_ir.blocks.values() for one in block.find_insts(ir.Assign)]
        inner = [one for one in assignments if isinstance(one.value, ir.Expr) and one.value.op == "make_function"]
        changed = super().run_pass(state)
        for assignment in inner:
            if isinstance(assignment.value, ir.Global) and isinstance(assignment.value.value, Dispatcher):
                assignment.value.value = with_guards(assignment.value.value.py_func)
        return changed


def _keep_store(statement: Any, *analysis: Any) -> None:
    """The last argument is the set of names whose stores Numba must keep."""
    if isinstance(statement, ir.SetItem):
        analysis[-1].add(statement.target.name)
    elif isinstance(statement.value, ir.Expr) and statement.value.op == "inplace_binop":
        analysis[-1].add(statement.value.lhs.name)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _InlineKeepingStores(untyped_passes.InlineClosureLikes):
    """After inlining, Numba drops a store through a name that is not read again: `for row in rows: row[0] = 1`."""

    _name = "inline_keeping_stores"

    def run_pass(self, state: Any) -> bool:
        extensions = ir_utils.alias_analysis_extensions
        extensions[ir.SetItem] = extensions[ir.Assign] = _keep_store  # Numba compiles one function at a time
        try:
            return super().run_pass(state)
        finally:
            del extensions[ir.SetItem], extensions[ir.Assign]


class _Guarded(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        ours = {
            typed_passes.NativeLowering: _LowerWithGuards,
            untyped_passes.InlineClosureLikes: _InlineKeepingStores,
            untyped_passes.MakeFunctionToJitFunction: _GuardInnerFunctions,
        }
        pipeline.passes[:] = [(ours.get(step, step), description) for step, description in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
