"""Game records in SGF, read in layers: bytes, grammar, properties, then the game itself."""
