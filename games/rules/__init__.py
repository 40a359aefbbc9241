"""Who may invite on which rules."""
