"""Games by days: vacations, private boards, and who is waited for."""
