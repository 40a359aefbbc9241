import logging
import re

_SECRETS = re.compile(
    r"""
    (?<=/password/reset/)\S+ | (?<=/email/confirm/)\S+  # links that act for their reader
    | (?<=://)[^/@\s]*(?=@)                             # a password in an address
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("…", super().format(record))
