"""The accounts that teachers make and manage, and the real names behind them."""
