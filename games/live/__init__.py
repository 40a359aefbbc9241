"""Sockets, and the work that keeps them up to date. All of it runs on one event loop."""
