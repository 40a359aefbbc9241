from accounts.models.answer import FormAnswer
from accounts.models.deleted import DeletedAccount
from accounts.models.site import SiteSettings
from accounts.models.ties import Tie
from accounts.models.user import User

__all__ = ["DeletedAccount", "FormAnswer", "SiteSettings", "Tie", "User"]
