"""The root of the JSON API. Each app has its own routes."""
