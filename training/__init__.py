"""Trains the computer's network on self-play and real games. See docs/contributors/computer.md."""
