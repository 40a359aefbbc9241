"""Everything that creates or changes a user."""
