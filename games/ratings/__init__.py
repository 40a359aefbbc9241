"""Glicko-2 ratings, one for each member and rule set."""
