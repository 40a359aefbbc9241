"""Numba's decorator for training code, which unlike the search may allocate arrays."""

from typing import cast

import numba

from kropki.computer.core.compiling import Function


def jit(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True)(function))
