"""The computer's review of a finished game. docs/players/studies.md says how it works."""
