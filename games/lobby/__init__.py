"""How games begin: invitations, pairing and rematches, and what the lobby shows of them."""
