"""Fixed-width vectors for kernels, as portable LLVM.

Numba widens integers to 64 bits and its loop vectoriser gives up on short rows, so the kernels say
what they mean instead: `load` a vector, compute on it with ordinary operators, `store` it. Lanes
keep their type and wrap round; a scalar operand is spread over all lanes. LLVM maps each operation
to the player's CPU. Loads and stores honour `NUMBA_BOUNDSCHECK`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vec: TypeAlias = Any
"""How kernels annotate a vector."""

_I32 = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lane: Any, lanes: int) -> None:
        self.lane, self.lanes = lane, lanes
        self.is_float = isinstance(lane, types.Float)
        self.signed = getattr(lane, "signed", False)
        self.bits = 1 if lane == types.boolean else lane.bitwidth
        self.ir = ir.VectorType(ir.FloatType() if self.is_float else ir.IntType(self.bits), lanes)
        self.suffix = f"v{lanes}{'f' if self.is_float else 'i'}{self.bits}"
        super().__init__(f"{lane}x{lanes}")

    def pick(self, unsigned: str, signed: str, real: str = "") -> str:
        return real if self.is_float else signed if self.signed else unsigned


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, kind.ir)


def _operation(typer: Callable[..., Any]) -> Any:
    """Make an intrinsic of a function that returns its result's type and its code generator."""
    return intrinsic(prefer_literal=True)(typer)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_I32, len(order)), list(order)))


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: _Vector) -> Any:
    if isinstance(kind, _Vector):
        return value
    lane = context.cast(builder, value, kind, vector.lane)
    single = builder.insert_element(vector.ir(ir.Undefined), lane, _I32(0))
    return _shuffle(builder, single, single, [0] * vector.lanes)


def _binary(function: Any, emit: Callable[..., Any], compares: bool = False) -> None:
    """Define `function` for two vectors of one type, or a vector and a scalar."""

    def typer(a: Any, b: Any) -> Any:
        vector, other = (a, b) if isinstance(a, _Vector) else (b, a)
        if isinstance(vector, _Vector) and (other == vector or isinstance(other, types.Number)):
            return _Vector(types.boolean, vector.lanes) if compares else vector
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind for kind in signature.args if isinstance(kind, _Vector))
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, vector, *(_spread(context, builder, *pair, vector) for pair in pairs))

    type_callable(function)(lambda _context: typer)
    for kinds in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
        lower_builtin(function, *kinds)(lower)


def _instruction(*names: str) -> Callable[..., Any]:
    return lambda builder, vector, a, b: getattr(builder, vector.pick(*names))(a, b)


def _builtin(*names: str) -> Callable[..., Any]:
    def emit(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
        return _call(builder, f"llvm.{vector.pick(*names)}.{vector.suffix}", vector.ir, a, b)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    names = "icmp_unsigned", "icmp_signed", "fcmp_ordered"
    return lambda builder, vector, a, b: getattr(builder, vector.pick(*names))(symbol, a, b)


def _extreme(symbol: str) -> Callable[..., Any]:
    compare = _comparison(symbol)
    return lambda builder, vector, a, b: builder.select(compare(builder, vector, a, b), a, b)


def _high_half(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
    if vector.bits == 16 and vector.lanes % 16 == 0 and "+avx2" in _cpu_features():
        # LLVM often fails to find this one instruction in the portable form below.
        name, half = f"llvm.x86.avx2.{vector.pick('pmulhu', 'pmulh')}.w", vector.lanes // 2
        if vector.lanes == 16:
            return _call(builder, name, vector.ir, a, b)
        parts = [
            _high_half(
                builder,
                _Vector(vector.lane, half),
                *(_shuffle(builder, v, v, lanes) for v in (a, b)),
            )
            for lanes in (range(half), range(half, vector.lanes))
        ]
        return _shuffle(builder, parts[0], parts[1], range(vector.lanes))
    wide = ir.VectorType(ir.IntType(vector.bits * 2), vector.lanes)
    widen = getattr(builder, vector.pick("zext", "sext"))
    product = builder.mul(widen(a, wide), widen(b, wide))
    return builder.trunc(builder.lshr(product, wide([vector.bits] * vector.lanes)), vector.ir)


def _cpu_features() -> str:
    return str(cpu_target.target_context.codegen().magic_tuple()[2])


def _declare(emit: Callable[..., Any]) -> Callable[[Vec, Vec], Vec]:
    def function(a: Vec, b: Vec) -> Vec:
        raise TypeError("vector operations run only inside kernels")

    _binary(function, emit)
    return function


def _ordering(symbol: str) -> Callable[[Vec, Vec], Vec]:
    """For vectors, and for scalars too: Numba compiles `min` and `max` afresh for each use."""
    function = _declare(_extreme(symbol))

    @type_callable(function)
    def scalars(context: Any) -> Any:
        def typer(a: Any, b: Any) -> Any:
            numbers = isinstance(a, types.Number) and isinstance(b, types.Number)
            return context.unify_types(types.unliteral(a), types.unliteral(b)) if numbers else None

        return typer

    @lower_builtin(function, types.Number, types.Number)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, pairs = signature.return_type, zip(values, signature.args, strict=True)
        a, b = (context.cast(builder, *pair, kind) for pair in pairs)
        return _extreme(symbol)(builder, _Vector(kind, 1), a, b)

    return function


minimum, maximum = _ordering("<"), _ordering(">")
add_saturating = _declare(_builtin("uadd.sat", "sadd.sat"))
subtract_saturating = _declare(_builtin("usub.sat", "ssub.sat"))
multiply_high = _declare(_high_half)
"""The upper half of each product: `a * b >> 16` for 16-bit lanes."""

for _name, _instructions in {
    "add": ("add", "add", "fadd"),
    "sub": ("sub", "sub", "fsub"),
    "mul": ("mul", "mul", "fmul"),
    "truediv": ("", "", "fdiv"),
    "and": ("and_", "and_"),
    "or": ("or_", "or_"),
    "xor": ("xor", "xor"),
    "lshift": ("shl", "shl"),
    "rshift": ("lshr", "ashr"),
}.items():
    for _form in f"__{_name}__", f"__i{_name}__":
        _binary(getattr(operator, _form), _instruction(*_instructions))
for _name, _symbol in dict(lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!=").items():  # noqa: C408
    _binary(getattr(operator, _name), _comparison(_symbol), compares=True)


def _locate(context: Any, builder: Any, signature: Any, values: Any, count: Any) -> Any:
    """The address of `array[index]`, the first two arguments, for `count` elements."""
    kind, index_kind = signature.args[:2]
    array = context.make_array(kind)(context, builder, values[0])
    if isinstance(index_kind, types.BaseTuple):
        pairs = list(zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True))
    else:
        pairs = [(values[1], index_kind)]
    index = [context.cast(builder, *pair, types.intp) for pair in pairs]
    if config.BOUNDSCHECK:
        last = builder.add(index[-1], builder.sub(count, count.type(1)))
        shape = cgutils.unpack_tuple(builder, array.shape)
        for place, length in [*zip(index, shape, strict=True), (last, shape[-1])]:
            cgutils.do_boundscheck(context, builder, place, length)
    return cgutils.get_item_pointer(context, builder, kind, array, index)


def _whole(context: Any, builder: Any, signature: Any, values: Any, vector: _Vector) -> Any:
    count = context.get_constant(types.intp, vector.lanes)
    pointer = _locate(context, builder, signature, values, count)
    return builder.bitcast(pointer, vector.ir.as_pointer())


@_operation
def load(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`lanes` elements along the last axis, from `array[index]` on."""
    vector = _Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_whole(context, builder, signature, values, vector), align=1)

    return vector(array, index, lanes), emit


@_operation
def store(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector along the last axis, from `array[index]` on."""
    assert vector.lane == array.dtype

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _whole(context, builder, signature, values, vector), align=1)

    return types.void(array, index, vector), emit


def _masked(context: Any, builder: Any, signature: Any, values: Any, vector: _Vector) -> Any:
    """The address, alignment and mask that reach the first `count`, the last argument, lanes."""
    count = context.cast(builder, values[-1], signature.args[-1], types.intp)
    pointer = _locate(context, builder, signature, values, count)
    lanes = _Vector(types.int32, vector.lanes)
    limit = _spread(context, builder, count, types.intp, lanes)
    mask = builder.icmp_signed("<", lanes.ir(list(range(vector.lanes))), limit)
    return builder.bitcast(pointer, vector.ir.as_pointer()), _I32(1), mask


@_operation
def load_some(_typing: Any, array: Any, index: Any, lanes: Any, count: Any) -> Any:
    """As `load`, but read only the first `count` lanes; the rest are zero."""
    vector = _Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = _masked(context, builder, signature, values, vector)
        name = f"llvm.masked.load.{vector.suffix}.p0"
        return _call(builder, name, vector.ir, *place, vector.ir(None))

    return vector(array, index, lanes, count), emit


@_operation
def store_some(_typing: Any, array: Any, index: Any, vector: Any, count: Any) -> Any:
    """As `store`, but write only the first `count` lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _masked(context, builder, signature, values, vector)
        _call(builder, f"llvm.masked.store.{vector.suffix}.p0", ir.VoidType(), values[2], *place)

    return types.void(array, index, vector, count), emit


@_operation
def gather(_typing: Any, table: Any, places: Any, start: Any, count: Any, run: Any) -> Any:
    """`table[place : place + run]` for each of `places[start : start + count]`, end to end."""
    vector = _Vector(table.dtype, count.literal_value * run.literal_value)
    unit = ir.IntType(vector.bits * run.literal_value)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        result = ir.VectorType(unit, count.literal_value)(ir.Undefined)
        lanes, length = (context.get_constant(types.intp, n.literal_value) for n in (count, run))
        first = _locate(context, builder, types.void(places, start), values[1:], lanes)
        for lane in range(count.literal_value):
            index = builder.gep(first, [_I32(lane)])
            if places.dtype.bitwidth == 16:
                # An atomic load is an ordinary one, which LLVM will not pick out of a vector.
                place = values[0], builder.load_atomic(index, "monotonic", 2)
            else:
                place = values[0], builder.load(index)
            pointer = _locate(context, builder, types.void(table, places.dtype), place, length)
            value = builder.load(builder.bitcast(pointer, unit.as_pointer()), align=1)
            result = builder.insert_element(result, value, _I32(lane))
        return builder.bitcast(result, vector.ir)

    return vector(table, places, start, count, run), emit


@_operation
def splat(_typing: Any, scalar: Any, lanes: Any) -> Any:
    """A vector of the scalar's own type with the scalar in every lane."""
    vector = _Vector(types.unliteral(scalar), lanes.literal_value)
    return vector(scalar, lanes), lambda c, b, _, values: _spread(c, b, values[0], scalar, vector)


@_operation
def counting(_typing: Any, lane: Any, lanes: Any) -> Any:
    """The vector 0, 1, 2, ..."""
    vector = _Vector(lane.instance_type, lanes.literal_value)
    return vector(lane, lanes), lambda *_: vector.ir(list(range(vector.lanes)))


@_operation
def convert(_typing: Any, vector: Any, lane: Any) -> Any:
    """Each lane as another type. Integers wrap; floats are cut towards zero and must fit."""
    result = _Vector(lane.instance_type, vector.lanes)
    if vector.is_float:
        how = result.pick("fptoui", "fptosi")
    elif result.is_float:
        how = vector.pick("uitofp", "sitofp")
    else:
        how = vector.pick("zext", "sext") if result.bits > vector.bits else "trunc"
    return result(vector, lane), lambda _c, b, _s, values: getattr(b, how)(values[0], result.ir)


@_operation
def view(_typing: Any, vector: Any, lane: Any) -> Any:
    """The same bits, cut into lanes of another type."""
    kind = lane.instance_type
    result = _Vector(kind, vector.lanes * vector.bits // kind.bitwidth)
    return result(vector, lane), lambda _c, b, _s, values: b.bitcast(values[0], result.ir)


@_operation
def shuffle(_typing: Any, vector: Any, step: Any, pattern: Any) -> Any:
    """Rearrange each group of `step` lanes: `shuffle(v, 4, "2103")` swaps lanes 0 and 2."""
    groups = range(0, vector.lanes, step.literal_value)
    order = [group + int(digit, 16) for group in groups for digit in pattern.literal_value]
    result = _Vector(vector.lane, len(order))
    return result(vector, step, pattern), lambda _c, b, _s, v: _shuffle(b, v[0], v[0], order)


@_operation
def where(_typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes where `condition` holds, else `no`. One of them may be a scalar."""
    vector = yes if isinstance(yes, _Vector) else no

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = _spread(context, builder, values[1], yes, vector)
        return builder.select(values[0], first, _spread(context, builder, values[2], no, vector))

    return vector(condition, yes, no), emit


@_operation
def nonzero(_typing: Any, vector: Any) -> Any:
    """Whether any bit of the vector is set."""
    whole = ir.IntType(vector.bits * vector.lanes)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.icmp_unsigned("!=", builder.bitcast(values[0], whole), whole(0))

    return types.boolean(vector), emit


@_operation
def lane(_typing: Any, vector: Any, index: Any) -> Any:
    """One lane, as a scalar."""
    return vector.lane(vector, index), lambda _c, b, _s, values: b.extract_element(*values)


def _unary(name: str) -> Any:
    def typer(_typing: Any, vector: Any) -> Any:
        full = f"llvm.{name}.{vector.suffix}"
        return vector(vector), lambda _c, builder, _s, values: _call(
            builder, full, vector.ir, *values
        )

    return _operation(typer)


floor, absolute, square_root = map(_unary, ("floor", "fabs", "sqrt"))
"""These three take floats."""


@_operation
def mask_bits(_typing: Any, condition: Any) -> Any:
    """A comparison's result as an integer, with a bit for each lane."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.lanes)), ir.IntType(64))

    return types.int64(condition), emit


@_operation
def lowest_bit(_typing: Any, _bits: Any) -> Any:
    """The number of the lowest set bit of an integer that is not zero."""
    return types.int64(types.int64), lambda _c, b, _s, values: b.cttz(values[0], cgutils.true_bit)


@_operation
def bit_count(_typing: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, values: builder.ctpop(values[0])


@_operation
def greatest(_typing: Any, vector: Any) -> Any:
    """The largest lane."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        value, step = values[0], vector.lanes
        while step := step // 2:
            other = _shuffle(builder, value, value, [i ^ step for i in range(vector.lanes)])
            value = _extreme(">")(builder, vector, value, other)
        return builder.extract_element(value, _I32(0))

    return vector.lane(vector), emit
