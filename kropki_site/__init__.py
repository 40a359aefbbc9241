"""The site as a whole: settings, addresses and the server."""

__version__ = "1.0.0"
