"""Records that come in a request, from the page or through the API."""

from functools import partial

from accounts import rate_limits
from games.history import imports
from games.models import Import
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.digest import Digest, Reading, read_upload
from kropki.sgf.encoding import UnknownEncoding, codec_name
from runtime import process_pool
from runtime.errors import InvalidInput

READ_TIMEOUT_SECONDS = 120

_reader_pool = process_pool.ProcessPool(2, name="imports")


def read(files: list[tuple[str, bytes | str]], encoding: str, address: str) -> list[Reading]:
    """Parses named files in a child process. With no encoding, it is detected. Raises `Refusal`."""
    if not files:
        raise InvalidInput(Sentence(gettext_noop("Choose a file, or paste a game.")), "bad-file")
    try:
        name = encoding.strip()
        job = partial(read_upload, files, codec_name(name) if name else None)
        rate_limits.hit("imports", address)
        return _reader_pool.call(job, seconds=READ_TIMEOUT_SECONDS)
    except UnknownEncoding as error:
        raise InvalidInput(error.sentence, "bad-file") from None
    except process_pool.ProcessFailed:
        text = gettext_noop("That could not be read in %d s. Import fewer games at once.")
        raise InvalidInput(Sentence(text, READ_TIMEOUT_SECONDS), "bad-file") from None


def reread(stored: Import, encoding: str, address: str) -> None:
    """Reads an import's own bytes in another encoding, into the same game. Raises `Refusal`."""
    if not stored.encoding:
        text = gettext_noop("Pasted text and PointsXT's files have only one encoding.")
        raise InvalidInput(Sentence(text), "bad-file")
    digest = read([("", stored.data)], encoding, address)[0].game
    if not isinstance(digest, Digest):
        raise InvalidInput(digest, "bad-file")
    # The kept bytes stay whole, however this reading divides them.
    whole = digest.original._replace(data=stored.data)
    imports.correct(stored, digest._replace(original=whole))
