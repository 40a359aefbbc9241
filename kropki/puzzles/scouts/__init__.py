"""Quick looks at a game's position for what may make a puzzle. A scout proves nothing."""
