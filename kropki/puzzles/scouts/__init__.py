"""Quick looks at a game's position for what may make a puzzle. A scout proves nothing.

It yields each puzzle with the window of the game's board in which it lies.
"""
