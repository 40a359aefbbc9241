"""From an upload to a small square picture that holds nothing but its pixels."""

import operator
import struct
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from PIL import ExifTags, Image, ImageOps

from kropki.sentences import gettext_noop

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 25_000_000
SIDE_PIXELS = 256
# Pillow reads many more, some by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_UPRIGHT = 1
_TOO_LARGE = gettext_noop("A picture may be at most 5 MB and 25 megapixels.")
_UNREADABLE = gettext_noop("That is not a valid JPEG, PNG, WebP or GIF picture.")

Runner = Callable[[Callable[[], bytes | str]], bytes | str]


def reencode(upload: IO[bytes], run: Runner = operator.call) -> bytes:
    """The upload as a square WebP with no metadata. Raises `ValidationError`.

    `run` is given the decoding, which can be pickled and may take a hundred megabytes.
    """
    data = upload.read(MAX_BYTES + 1)
    outcome = _TOO_LARGE if len(data) > MAX_BYTES else run(partial(_square_webp, data))
    if isinstance(outcome, str):
        raise ValidationError(gettext(outcome))
    return outcome


def _square_webp(data: bytes) -> bytes | str:
    """Returns a fault's text, since an exception would end the child process."""
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                return _TOO_LARGE
            image.draft("RGB", (2 * SIDE_PIXELS, 2 * SIDE_PIXELS))
            square = ImageOps.fit(_thinned(image).convert("RGBA"), (SIDE_PIXELS, SIDE_PIXELS))
            orientation = _orientation_of(image)
    except Image.DecompressionBombError:
        return _TOO_LARGE
    except (OSError, SyntaxError, ValueError):
        return _UNREADABLE
    bare = Image.frombytes("RGBA", square.size, square.tobytes())
    bare.getexif()[ExifTags.Base.Orientation] = orientation
    file = BytesIO()
    ImageOps.exif_transpose(bare).save(file, "WEBP", quality=85)
    return file.getvalue()


def _thinned(image: Image.Image) -> Image.Image:
    """Drops pixels of a large picture, since converting and smoothing it would each copy it."""
    side = 4 * SIDE_PIXELS
    if min(image.size) <= side:
        return image
    return ImageOps.fit(image, (side, side), Image.Resampling.NEAREST)


def _orientation_of(image: Image.Image) -> object:
    """The EXIF orientation, or upright if an editor has damaged the metadata, as many do."""
    try:
        return image.getexif().get(ExifTags.Base.Orientation, _UPRIGHT)
    except (struct.error, SyntaxError, TypeError, ValueError):
        return _UPRIGHT
