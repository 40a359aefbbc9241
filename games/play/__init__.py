"""A running game: its commands, events and state, and the one path by which they change."""
