"""Brings the database up to this release, with as little downtime as it can."""
