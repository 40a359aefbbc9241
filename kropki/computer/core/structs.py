"""Structs for compiled code, with Numba extensions that copy and index them quickly."""

import mmap
import operator
from collections.abc import Callable
from typing import Any, ClassVar, Self, cast, get_args

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin
from numpy.typing import NDArray

Array = NDArray[Any]
SCALARS: dict[Any, Any] = {int: np.int64, float: np.float64, bool: np.bool_}


def _field(name: str) -> Any:
    return property(operator.itemgetter(name), lambda self, value: self.__setitem__(name, value))


class Struct:
    """One block of memory, which compiled code passes as a bare pointer.

    A field is an `int`, a `float`, or `Annotated[Array, dtype, *shape]`. A tuple of arrays would
    be copied, and its references counted, at every call.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields: list[Any] = []
        for name, hint in cls.__annotations__.items():
            if hint in SCALARS:
                fields.append((name, SCALARS[hint]))
            else:
                _, kind, *shape = get_args(hint)
                fields.append((name, kind, tuple(shape)))
        layout = np.dtype(fields, align=True)
        # NumPy's own record class would cost microseconds at each call from Python.
        members = {name: _field(name) for name, *_ in fields}
        members["__repr__"] = object.__repr__
        members["_numba_type_"] = numba.from_dtype(layout)
        cls.dtype = np.dtype((type(cls.__name__, (np.void,), members), layout))

    @classmethod
    def zeroed(cls) -> Self:
        # NumPy would ask for huge pages, and a small search would pay for clearing megabytes.
        memory = mmap.mmap(-1, size) if (size := cls.dtype.itemsize) > 1 << 22 else bytearray(size)
        return cast(Self, np.frombuffer(memory, cls.dtype)[0])


def _copy_struct(_: Any, target: Any, source: Any, length: Any) -> Any:
    """Copies a struct, but only the first `length` items of each row of its arrays."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        def number(value: int) -> Any:
            return context.get_constant(numba.int64, value)

        for kind, start, *_ in target.dtype.fields.values():
            items = arguments[2] if kind.shape else number(1)
            row = kind.base.itemsize * (kind.shape[-1] if kind.shape else 1)
            for offset in range(start, start + kind.itemsize, row):
                ends = (builder.gep(end, [number(0), number(offset)]) for end in arguments[:2])
                cgutils.raw_memcpy(builder, *ends, items, kind.base.itemsize)

    return numba.void(target, source, numba.int64), generate


copy_struct = cast(Callable[[Struct, Struct, int], None], intrinsic(_copy_struct))


def _item_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emits the address of an item in a struct's array, with no test for a negative index.

    That test would take more instructions than the access itself.
    """
    array, index = signature.args[:2]
    kinds, values = [index], [arguments[1]]
    if isinstance(index, types.BaseTuple):
        kinds, values = index, cgutils.unpack_tuple(builder, arguments[1])
    offset = context.get_constant(numba.intp, 0)
    for size, kind, value in zip(array.shape, kinds, values, strict=True):
        offset = builder.mul(offset, context.get_constant(numba.intp, size))
        offset = builder.add(offset, context.cast(builder, value, kind, numba.intp))
    start = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(start, [offset], inbounds=True)


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_item_pointer(context, builder, signature, arguments))


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    array, _, kind = signature.args
    value = context.cast(builder, arguments[2], kind, array.dtype)
    builder.store(value, _item_pointer(context, builder, signature, arguments))


for _index in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, types.NestedArray, _index)(_load)
    lower_builtin(operator.setitem, types.NestedArray, _index, types.Any)(_store)
