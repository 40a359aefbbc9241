"""Pages. They read what they show, and leave all writing to the services."""
