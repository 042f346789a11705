"""A lean Numba pipeline, which halves the time that the first run spends compiling.

Numba optimises and assembles each inline function on its own, and then again in every caller.
Here it stays as plain LLVM until its kernel is optimised, once. The passes for Python features that
kernels do not use (closures, `with`, array expressions, reference counts) are left out, and so are
vectorising and unrolling: kernels spell out their vectors, and their loops are often short.
"""

import contextlib
import enum
import inspect
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, ir, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass

from .structs import is_struct


@contextlib.contextmanager
def remembering_types() -> Iterator[None]:
    """Cache Numba's type inference for calls, which would search all its templates for each `+`.

    The compiler lock is held meanwhile, so this patch never affects the game's own use of Numba.
    """
    found: dict[Any, Any] = {}

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in found:
            found[key] = search(function, context, arguments, keywords)
        return found[key]

    with global_compiler_lock:
        search, types.BaseFunction.get_call_type = types.BaseFunction.get_call_type, remembered
        try:
            yield
        finally:
            types.BaseFunction.get_call_type = search


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Kernels never count from an array's end, so indexing need not test for a negative index."""

    _name = "pyrefx_unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                if isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _FoldConstants(FunctionPass):  # type: ignore[misc]
    """Replaces each enum member by its integer, and each struct by its dtype.

    Numba knows neither `IntFlag` nor our structs.
    """

    _name = "pyrefx_fold_constants"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        namespaces: dict[str, Any] = {}  # the variables that hold a module, an enum or a struct
        for _, block in sorted(state.func_ir.blocks.items()):
            for assignment in block.find_insts(ir.Assign):
                source, place = assignment.value, assignment.loc
                if isinstance(source, ir.Global | ir.FreeVar):
                    value = source.value
                elif getattr(source, "op", "") == "getattr" and source.value.name in namespaces:
                    value = getattr(namespaces[source.value.name], source.attr)
                else:
                    continue
                if inspect.ismodule(value) or isinstance(value, enum.EnumType) or is_struct(value):
                    namespaces[assignment.target.name] = value
                if is_struct(value):
                    assignment.value = ir.Global(value.__name__, value.dtype, place)
                elif isinstance(value, enum.EnumType):
                    assignment.value = ir.Const(None, place)
                elif isinstance(value, int) and not isinstance(value, bool):
                    assignment.value = ir.Const(int(value), place)
        return True


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    _FoldConstants,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    _UnsignedIndices,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Optimises a kernel once, as a whole, after its inline functions have been linked in."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _InlineLibrary(_KernelLibrary):
    """Leaves an inline function as unoptimised LLVM, and makes no machine code for it."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        state = self.state
        is_inline = state.flags.forceinline
        kind = _InlineLibrary if is_inline else _KernelLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.type_annotation = ""
        manager = PassManager("pyrefx")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]
