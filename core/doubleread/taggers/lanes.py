"""Eight models side by side: a numba type that holds one float32 of each in a vector register.

Arithmetic and comparisons on `Lanes` work lane by lane, and a plain number stands for itself in
every lane, so a kernel reads like the code for one model. The compiler's own vectoriser gives up
on such short loops. LLVM splits the vectors on processors with narrower registers.

The Python body of each operation says what it means; kernels run the instructions above it.
"""

import operator
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 8
Lanes = NDArray[np.floating[Any]]  # one number for each model
Mask = NDArray[np.bool_]  # one truth value for each model
Rows = NDArray[np.floating[Any]]  # [row, lane], contiguous

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Kernels allocate nothing, so they need no reference counts, which would cost more than their work.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# numba notices edits to a kernel's own file alone, so the name in its cache covers the others.
_VERSION = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It frees the interpreter for other threads."""
    function.__qualname__ += f"_{_VERSION:08x}"
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(_Function, numba.njit(nogil=True, **_OPTIONS)(function))


def part(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(_Function, numba.njit(**options)(function))


def rows(*shape: int) -> Rows:
    """Zeros with a last axis of lanes, placed so that a pair of rows fills one cache line."""
    size = int(np.prod(shape)) * LANES
    space = np.zeros(size + 16, dtype=np.float32)
    skip = -space.ctypes.data % 64 // space.itemsize
    return space[skip : skip + size].reshape(*shape, LANES)


_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        element = ir.IntType(1) if vector.name == "Mask" else ir.FloatType()
        super().__init__(manager, vector, ir.VectorType(element, LANES))  # type: ignore[no-untyped-call]


_LANES, _MASK = _VectorType("Lanes"), _VectorType("Mask")


def _compiled_as(
    result: Any, emit: Callable[..., Any], *kinds: Any
) -> Callable[[_Function], _Function]:
    """Teach numba a function: its arguments' kinds, and the instructions that replace a call."""

    def fits(given: Any, kind: Any) -> bool:
        if kind is _LANES:
            return given == _LANES or isinstance(given, types.Number)
        return given == _MASK if kind is _MASK else isinstance(given, kind)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = []
        for kind, given, value in zip(kinds, signature.args, values, strict=True):
            if kind is types.Array:
                value = context.make_array(given)(context, builder, value).data, given.dtype
            elif kind is types.Integer:
                value = context.cast(builder, value, given, types.intp)
            elif kind is _LANES and given != _LANES:
                number = context.cast(builder, value, given, types.float32)
                first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
                value = builder.shuffle_vector(first, first, _INTEGERS(None))
            arguments.append(value)
        value = emit(builder, *arguments)
        return context.get_dummy_value() if result is types.none else value

    def register(function: _Function) -> _Function:
        is_operator = function.__module__ == "_operator"

        def result_of(a: Any, b: Any = None, c: Any = None) -> Any:
            given = (a, b, c)[: len(kinds)]
            ours = not is_operator or _LANES in given or _MASK in given
            return result if ours and all(map(fits, given, kinds)) else None

        typers = (
            lambda a: result_of(a),
            lambda a, b: result_of(a, b),
            lambda a, b, c: result_of(a, b, c),
        )
        type_callable(function)(lambda _: typers[len(kinds) - 1])
        if is_operator:
            for pair in (
                (_VectorType,) * 2,
                (_VectorType, types.Number),
                (types.Number, _VectorType),
            ):
                lower_builtin(function, *pair)(lower)  # type: ignore[no-untyped-call]
        else:
            lower_builtin(function, types.VarArg(types.Any))(lower)  # type: ignore[no-untyped-call]
        return function

    return register


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in getattr(operator, _name), getattr(operator, f"i{_name}"):
        _compiled_as(_LANES, _arithmetic(_code), _LANES, _LANES)(_operator)
for _name, _code in {"lt": "<", "le": "<=", "eq": "==", "gt": ">"}.items():
    _compiled_as(_MASK, _comparison(_code), _LANES, _LANES)(getattr(operator, _name))
_compiled_as(_MASK, lambda builder, a, b: builder.and_(a, b), _MASK, _MASK)(operator.and_)
_compiled_as(_MASK, lambda builder, a, b: builder.or_(a, b), _MASK, _MASK)(operator.or_)


def _address(builder: Any, array: Any, row: Any) -> Any:
    data, dtype = array
    floats = {types.float32: ir.FloatType(), types.float64: ir.DoubleType()}
    element = ir.IntType(8) if dtype == types.int8 else floats[dtype]
    return builder.gep(builder.bitcast(data, ir.VectorType(element, LANES).as_pointer()), [row])


def _load(builder: Any, array: Any, row: Any) -> Any:
    value = builder.load(_address(builder, array, row), align=1)
    return builder.sitofp(value, _FLOATS) if array[1] == types.int8 else value


def _store(builder: Any, array: Any, row: Any, value: Any) -> None:
    builder.store(value, _address(builder, array, row), align=4)


def _add(builder: Any, array: Any, row: Any, value: Any) -> None:
    old = _load(builder, array, row)
    if old.type != value.type:
        value = builder.fpext(value, old.type)
    _store(builder, array, row, builder.fadd(old, value, flags=["contract"]))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), cgutils.intp_t)


def _exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(builder.bitcast(x, _INTEGERS), _INTEGERS(23))
    return builder.sitofp(builder.sub(biased, _INTEGERS(127)), _FLOATS)


def _mantissa(builder: Any, x: Any) -> Any:
    fraction = builder.and_(builder.bitcast(x, _INTEGERS), _INTEGERS(2**23 - 1))
    return builder.bitcast(builder.or_(fraction, _INTEGERS(127 << 23)), _FLOATS)


def _power_of_two(builder: Any, n: Any) -> Any:
    biased = builder.add(builder.fptosi(n, _INTEGERS), _INTEGERS(127))
    return builder.bitcast(builder.shl(biased, _INTEGERS(23)), _FLOATS)


@_compiled_as(_LANES, _load, types.Array, types.Integer)
def load(array: Rows | NDArray[np.int8], row: int) -> Lanes:
    """A row, as float32. Rows are counted through all axes but the last, and are not checked."""
    return np.array(array.reshape(-1, LANES)[row], np.float32)


@_compiled_as(types.none, _store, types.Array, types.Integer, _LANES)
def store(array: Rows, row: int, value: Lanes | float) -> None:
    array.reshape(-1, LANES)[row] = value


@_compiled_as(types.none, _add, types.Array, types.Integer, _LANES)
def add(array: Rows, row: int, value: Lanes | float) -> None:
    """Add to a row, which may be of float64 where a long sum needs the digits."""
    array.reshape(-1, LANES)[row] += value


@_compiled_as(_LANES, lambda _, value: value, _LANES)
def spread(value: float) -> Lanes:
    return np.full(LANES, value, dtype=np.float32)


@_compiled_as(_LANES, lambda builder, *given: builder.select(*given), _MASK, _LANES, _LANES)
def where(mask: Mask, yes: Lanes | float, no: Lanes | float) -> Lanes:
    return np.where(mask, yes, no)


@_compiled_as(types.intp, _bits, _MASK)
def bits(mask: Mask) -> int:
    """The integer whose bit k says whether the mask holds in lane k."""
    return sum(1 << lane for lane in range(LANES) if mask[lane])


@_compiled_as(_LANES, _exponent, _LANES)
def exponent(x: Lanes) -> Lanes:
    return np.floor(np.log2(x))


@_compiled_as(_LANES, _mantissa, _LANES)
def mantissa(x: Lanes) -> Lanes:
    return x / power_of_two(exponent(x))


@_compiled_as(_LANES, _power_of_two, _LANES)
def power_of_two(n: Lanes) -> Lanes:
    return np.exp2(n)


@part
def clamp(x: Lanes, limit: float) -> Lanes:
    below = where(x < limit, x, limit)
    return where(below > -limit, below, -limit)


@part
def exp(x: Lanes) -> Lanes:
    """Good to the last digit or two of a float32, for |x| < 87."""
    rounder = 1.5 * 2**23  # a float32 of this size has no digits after the point
    n = (x * 1.4426950408889634 + rounder) - rounder
    r = (x - n * 0.693359375) + n * 2.1219444005469e-4  # ln 2 in two pieces, the first exact
    tail = 1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))
    return (1.0 + r * (1.0 + r * (0.5 + r * tail))) * power_of_two(n)
