"""Copies of code as released migrations ran it, so that today's can change. Never change these."""
