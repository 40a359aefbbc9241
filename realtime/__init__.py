"""Sockets, rooms, the relay between workers, presence and heartbeats."""
