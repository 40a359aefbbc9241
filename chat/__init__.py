"""The chat of any room, and private messages.

It is kept apart from a game's events, so that it can be hidden and removed.
"""
