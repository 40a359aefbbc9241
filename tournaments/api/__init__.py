"""Tournaments in the JSON API."""
