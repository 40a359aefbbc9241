"""The site's side of the computer opponent. The search itself is in `kropki.computer`."""
