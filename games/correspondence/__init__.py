"""Games by correspondence: vacations, private boards, and who is waited for."""
