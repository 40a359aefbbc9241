"""What other sites and messengers show of this one: preview cards and embeds."""
