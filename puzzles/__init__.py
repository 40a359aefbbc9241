"""Puzzles on the site: which one comes next, first tries, ratings and streaks."""
