"""From an upload to a small square picture that holds nothing but its pixels."""

import operator
import struct
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from io import BytesIO
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageOps

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 25_000_000
SIDE_PIXELS = 256
# Pillow reads many more, some by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_UPRIGHT = 1


class _Fault(Enum):
    TOO_LARGE = auto()
    UNREADABLE = auto()


Runner = Callable[[Callable[[], bytes | _Fault]], bytes | _Fault]


def reencode(upload: IO[bytes], run: Runner = operator.call) -> bytes:
    """The upload as a square WebP with no metadata. Raises `ValidationError`.

    `run` is given the decoding, which can be pickled and may take a hundred megabytes.
    """
    data = upload.read(MAX_BYTES + 1)
    outcome = _Fault.TOO_LARGE if len(data) > MAX_BYTES else run(partial(_square_webp, data))
    if outcome is _Fault.TOO_LARGE:
        raise ValidationError(_("A picture may be at most 5 MB and 25 megapixels."))
    if outcome is _Fault.UNREADABLE:
        raise ValidationError(_("That is not a whole JPEG, PNG, WebP or GIF picture."))
    return outcome


def _square_webp(data: bytes) -> bytes | _Fault:
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                return _Fault.TOO_LARGE
            image.draft("RGB", (2 * SIDE_PIXELS, 2 * SIDE_PIXELS))
            square = ImageOps.fit(_thinned(image).convert("RGBA"), (SIDE_PIXELS, SIDE_PIXELS))
            orientation = _orientation_of(image)
    except Image.DecompressionBombError:
        return _Fault.TOO_LARGE
    except (OSError, SyntaxError, ValueError):
        return _Fault.UNREADABLE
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
