"""The computer opponent.

`player` is the entry point, and loads Numba and ONNX Runtime. A web process should import only
`code_cache`, `installation`, `reviewing` and `thought`, which load neither of them, nor NumPy.
"""

import os

# ONNX Runtime reports to Microsoft unless this is set before it loads (see its Privacy.md).
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
