"""Invitations, games and their events, and the pages and sockets of live play."""
