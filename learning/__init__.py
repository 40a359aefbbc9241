"""The rules page and the tutorial."""
