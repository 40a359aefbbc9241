"""Trains the computer's network on self-play and on real games. See docs/computer.md."""
