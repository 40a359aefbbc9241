from django.dispatch import Signal

lobby_changed = Signal()
"""Sent after a commit that people in the lobby are waiting for."""
