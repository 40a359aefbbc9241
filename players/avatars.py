"""From an upload to a small square picture that holds nothing but its pixels."""

import struct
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


def reencode(upload: IO[bytes]) -> bytes:
    """The upload as a square WebP with no metadata. Raises `ValidationError`."""
    too_large = ValidationError(_("A picture may be at most 5 MB and 25 megapixels."))
    data = upload.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            image.draft("RGB", (2 * SIDE_PIXELS, 2 * SIDE_PIXELS))
            square = ImageOps.fit(image.convert("RGBA"), (SIDE_PIXELS, SIDE_PIXELS))
            orientation = _orientation_of(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(_("That is not a whole JPEG, PNG, WebP or GIF picture.")) from None
    bare = Image.frombytes("RGBA", square.size, square.tobytes())
    bare.getexif()[ExifTags.Base.Orientation] = orientation
    file = BytesIO()
    ImageOps.exif_transpose(bare).save(file, "WEBP", quality=85)
    return file.getvalue()


def _orientation_of(image: Image.Image) -> object:
    """The EXIF orientation, or upright if an editor has damaged the metadata, as many do."""
    try:
        return image.getexif().get(ExifTags.Base.Orientation, _UPRIGHT)
    except (struct.error, SyntaxError, TypeError, ValueError):
        return _UPRIGHT
