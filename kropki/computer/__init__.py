"""The computer opponent.

`player` is the entry point, and loads Numba and ONNX Runtime. A web process should import only `code_cache` and
`kropki.computer.thought`, which load neither Numba nor NumPy.
"""
