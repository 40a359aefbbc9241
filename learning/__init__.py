"""Teaches the game: the rules page with its examples, and the tutorial's lessons."""
