from accounts.data_registry import Merge, UserColumn, register, table
from notifications.models import Notification, PushSubscription, Subscriber

_notifications = table(
    "notifications", "kind", "url", "actor__nick", "data", "created_at", "is_read"
)
_choices = table("notification_choices", "push", "mail", "is_unsubscribed")
_subscriptions = table("push_subscriptions", "endpoint", "renewed_at")

register(
    UserColumn(Notification, "user", export=_notifications, merge=Merge.MOVE),
    UserColumn(Notification, "actor", export=None, merge=Merge.MOVE),
    UserColumn(Subscriber, "user", export=_choices, merge=Merge.MOVE),
    UserColumn(PushSubscription, "user", export=_subscriptions, merge=Merge.MOVE),
)
