from accounts.models.answer import FormAnswer
from accounts.models.site import SiteSettings
from accounts.models.ties import Tie
from accounts.models.user import User

__all__ = ["FormAnswer", "SiteSettings", "Tie", "User"]
