"""How large a study may be. docs/players/studies.md states these."""

from kropki.sgf.grammar import MAX_NODES

MAX_STUDIES = 500
MAX_CLUB_STUDIES = 100
MAX_CHAPTERS = 64
MAX_MEMBERS = 50
MAX_STEPS = MAX_NODES
"""In a chapter."""
MAX_MEGABYTES = 8
"""Of a study's steps, comments and marks, as they are stored."""
MAX_OPERATIONS = 20
"""In one request."""
MAX_STEPS_AT_ONCE = 2000
"""That one operation adds, or that follow a corrected move."""
