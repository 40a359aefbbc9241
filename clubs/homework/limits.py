"""docs/players/homework.md states these."""

from datetime import timedelta

MAX_HOMEWORK = 200
"""In a class."""
MAX_PUZZLES = 50
MAX_NOTE_LENGTH = 500
MAX_DAYS_AHEAD = 365
LATE_WORK = timedelta(days=30)
"""How long after its date homework can still be done."""
HELP_MINUTES = 10
"""For this long after a hint or an answer is shown, solving that task does not count."""
