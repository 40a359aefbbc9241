"""What sets the three rule sets apart: how realms close, the count, and STOP."""
