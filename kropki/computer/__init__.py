"""The computer opponent, for territory rules.

Only `thought` and `code_cache` are light enough for a web process to import.
`player` loads Numba.
"""
