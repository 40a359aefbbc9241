from accounts.models.club import Club, Membership
from accounts.models.created import CreatedOnce
from accounts.models.deleted import DeletedAccount
from accounts.models.privacy import Privacy
from accounts.models.relationship import Relationship
from accounts.models.site import SiteSettings
from accounts.models.token import Token
from accounts.models.user import FormerNick, User

__all__ = [
    "Club",
    "CreatedOnce",
    "DeletedAccount",
    "FormerNick",
    "Membership",
    "Privacy",
    "Relationship",
    "SiteSettings",
    "Token",
    "User",
]
