"""Whether the packages that the computer needs are here. It loads none of them."""

from functools import cache
from importlib.util import find_spec

NOT_INSTALLED = (
    "The computer opponent needs Numba and ONNX Runtime, which are not both installed. They can be"
    " had for Python 3.11 to 3.14, on Linux with glibc and on Apple silicon from macOS 14."
)


@cache
def is_installed() -> bool:
    return all(find_spec(name) for name in ("numba", "onnxruntime"))
