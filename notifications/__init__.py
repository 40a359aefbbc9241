"""Notifications, with their inbox, push messages and mail. Other apps say what to tell."""
