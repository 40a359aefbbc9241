"""The computer's review of a finished game. docs/studies.md says how it works."""
