"""Seats an engine at a site. It is a client of the public API, and needs no Django."""
