"""Correspondence games: vacations, private boards, and who is waited for."""
