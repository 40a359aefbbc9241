"""Compiles with Numba from ordinary annotations, so that mypy and Numba read the same types."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np

from kropki.computer import code_cache
from kropki.computer.core.structs import SCALARS

Function = TypeVar("Function", bound=Callable[..., Any])

_pending: list[Any] = []
_CACHE_FOLDER = str(code_cache.folder())


def compiled(function: Function) -> Function:
    """Marks a function for `compile_all`. Define it after the compiled functions that it calls."""
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        jit = numba.njit(cache=True, fastmath=True, error_model="numpy", _nrt=False)
        _pending.append(jit(function))
    finally:
        numba.config.CACHE_DIR = previous
    return cast(Function, _pending[-1])


def compile_all() -> None:
    """Compiles each `@compiled` function for its annotated types, or loads it from the cache.

    Left to itself, Numba would compile a function again for each width of integer passed to it.
    """
    while _pending:
        function = _pending[0]
        hints = get_type_hints(function.py_func)
        del hints["return"]
        kinds = (SCALARS.get(hint) or hint.dtype for hint in hints.values())
        function.compile(tuple(numba.from_dtype(np.dtype(kind)) for kind in kinds))
        function.disable_compile()
        del _pending[0]
