"""All that changes a tournament.

Whatever draws rounds or edits a tournament locks its row first. A game's end locks only its own
pairing and its players' tallies, so that a move never waits for a round to be drawn. Saving a row
tells the pages and the leader, as `tournaments.changes` describes.
"""
