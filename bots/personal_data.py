from accounts.data_registry import Merge, UserColumn, register, table
from bots.models import OnlineBot

register(UserColumn(OnlineBot, "user", export=table("bot", "stated_terms"), merge=Merge.LEAVE))
