"""The computer's review of a finished game. docs/contributors/computer.md says how it works."""
