"""Founding, joining and announcing are also limited by `settings.RATES`."""

MAX_MEMBERS = 1000
"""With those who have asked to join."""
MAX_LEADERS = 10
MAX_CLUBS_A_MEMBER = 30
"""Clubs and classes together."""
MAX_TEXT_LENGTH = 2000
MAX_ANNOUNCEMENTS = 20
"""A new one replaces the oldest."""
