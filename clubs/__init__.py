"""Clubs and classes. Who belongs to which is in `accounts.models.club`."""
