"""Records that come in a request, from the page or through the API."""

from functools import partial

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import rate_limits
from games.history import imports
from games.models import Import
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import Json
from kropki.sgf.digest import Digest, Reading, read_upload
from kropki.sgf.encoding import UnknownEncoding, codec_name
from kropki.sgf.record import MAX_FILE_BYTES
from runtime import process_pool
from runtime.errors import InvalidInput
from runtime.posts import accepts

READ_TIMEOUT_SECONDS = 120
# Enough for a game that is to be corrected in the box. A refusal repeats nothing longer.
_MAX_PASTE_SHOWN = 20_000

_reader_pool = process_pool.ProcessPool(2, name="imports")

accepts_form = accepts(
    "encoding",
    file=forms.FileField(),
    text=forms.CharField(max_length=MAX_FILE_BYTES, required=False),
    is_upload=True,
)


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


def read_form(request: HttpRequest) -> list[Reading]:
    files: list[tuple[str, bytes | str]] = [
        (file.name or "", file.read(MAX_FILE_BYTES + 1)) for file in request.FILES.getlist("file")
    ]
    if request.POST.get("text", "").strip():
        files.append((_("Pasted text"), request.POST["text"]))
    return read(files, request.POST.get("encoding", ""), rate_limits.client_ip(request))


def form_context(request: HttpRequest) -> Json:
    pasted = request.POST.get("text", "")
    return {
        "text": pasted if len(pasted) <= _MAX_PASTE_SHOWN else "",
        "encoding": request.POST.get("encoding", ""),
        "max_bytes": str(MAX_FILE_BYTES),
    }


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
