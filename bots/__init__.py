"""Bot accounts, the page of those online, and the bridge that seats an engine."""
