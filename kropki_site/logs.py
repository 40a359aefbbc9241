import logging
import re

_SECRETS = re.compile(
    r"""
    # links that act for their reader
    (?<=/password/reset/)\S+ | (?<=/email/confirm/)\S+ | (?<=/unsubscribe/)\S+
    | (?<=kropki_)[A-Za-z0-9]{40}                       # a token
    | (?<=://)[^/@\s]*(?=@)                             # a password in an address
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("…", super().format(record))
