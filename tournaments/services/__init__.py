"""All that changes a tournament.

Whatever draws rounds or edits an event locks its row first. A game's end locks only its own
pairing, so that a move never waits for a round to be drawn.
"""
