"""All that changes a club. Each step locks the club's row first."""
