"""Profiles, leaderboards, moderation, and a person's rights over their data."""
