"""Who meets whom, and who stands where: pure functions, with no Django."""
