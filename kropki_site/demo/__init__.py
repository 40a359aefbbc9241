"""Sample data for `kropki demo`, made through the services that real use goes through."""
