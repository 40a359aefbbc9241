"""Who people are: members and guests, their nicks, and logging in and out."""
