"""Learns the computer's weights from real games and from self-play. See docs/computer.md."""
