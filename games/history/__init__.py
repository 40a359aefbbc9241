"""Finished games: finding them, drawing them and handing them out."""
