"""All that writes to the database. Views, consumers and background work call these."""
