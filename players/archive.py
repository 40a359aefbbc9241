"""All that the site holds about one person, as a ZIP file."""

import json
import time
from collections.abc import Iterable, Iterator
from io import RawIOBase
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.serializers.json import DjangoJSONEncoder
from typing_extensions import Buffer

from accounts import data_registry
from accounts.data_registry import File
from accounts.models import User

_OWN_FIELDS = (
    *("nick", "email", "unconfirmed_email", "is_guest", "is_staff", "is_muted", "is_banned"),
    *("joined_at", "last_login", "seen_on", "preferences", "language", "time_zone", "is_bot"),
)


def stream_archive(user: User) -> Iterator[bytes]:
    """The ZIP file in parts, so that its download begins at once. Raises `Overloaded`."""
    files = [column.files(user) for column in data_registry.COLUMNS]
    return _zip_parts(chain(_account(user), *files))


def _account(user: User) -> Iterator[File]:
    account = {name: getattr(user, name) for name in _OWN_FIELDS} | data_registry.export(user)
    text = json.dumps(account, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    yield "account.json", [text.encode()]


def _zip_parts(files: Iterable[File]) -> Iterator[bytes]:
    output = _Output()
    with ZipFile(output, "w") as archive:
        for name, parts in files:
            entry = ZipInfo(name, time.gmtime()[:6])
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                for part in parts:
                    file.write(part)
                    yield output.take()
    yield output.take()


class _Output(RawIOBase):
    """It cannot seek, so ZipFile never goes back to bytes that have been sent."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: Buffer, /) -> int:
        self._unsent += data
        return memoryview(data).nbytes

    def take(self) -> bytes:
        part, self._unsent = bytes(self._unsent), bytearray()
        return part
