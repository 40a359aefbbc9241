"""Boards on which one person tries moves, and the studies that are saved from them."""
