"""The computer opponent, for territory rules.

`player` is the entry point, and loads Numba. A web process should import only `code_cache` and
`kropki.computer.thought`, which load neither Numba nor NumPy.
"""
