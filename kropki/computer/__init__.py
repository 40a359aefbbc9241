"""The computer opponent, for territory rules.

Only `thought` is light enough for a web process to import. `player` loads Numba.
"""
