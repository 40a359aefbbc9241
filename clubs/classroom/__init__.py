"""What a teacher does during a lesson."""
