"""What a teacher sets a class, and who has done it."""
