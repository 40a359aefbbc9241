"""The computer opponent.

`player` is the entry point, and loads Numba and ONNX Runtime. A web process should import only
`code_cache` and `thought`, which load neither of them, nor NumPy.
"""
