from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "notifications"

    def ready(self) -> None:
        from accounts.services.identity import session_key_changed
        from notifications import subscriptions

        session_key_changed.connect(subscriptions.on_session_key_changed)
