"""Where the computer thinks, for games, studies and puzzles alike."""
