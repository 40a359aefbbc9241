"""Puzzles, each proved by exact search. docs/contributors/puzzle-mining.md describes them.

Only `self_play` loads Numba, NumPy and ONNX Runtime.
"""
