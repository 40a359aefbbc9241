"""Bodies that are as large, and as costly to read, as their addresses allow."""

import json
from io import BytesIO
from itertools import product
from string import ascii_letters

from PIL import Image

POINTS = ["".join(pair) for pair in product(ascii_letters, repeat=2)]


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def study(steps=1, **step):
    """A line of steps with no moves on the largest board, each with these fields."""
    line = [{"parent": number - 1, **step} for number in range(steps)]
    return compact({"tree": {"variant": "territory", "width": 52, "height": 52, "steps": line}})


def marked_study(steps):
    return study(steps, marks=[{"point": point, "label": point} for point in POINTS[:2500]])


def edits(user_id, chapter):
    """One addition of as many marked steps as a request may hold."""
    marks = [{"point": point, "label": point} for point in POINTS[:17]]
    steps = [{"key": f"k{at}", "parent": at - 1, "marks": marks} for at in range(2000)]
    addition = {"type": "add", "id": "large", "chapter": chapter, "node": "0", "steps": steps}
    return compact({"user": user_id, "operations": [addition]})


def marked_record(steps, repeats=9):
    labels = "".join(f"[{point}:{point * repeats}]" for point in POINTS[:2499])
    return f"(;GM[40]SZ[52]{f';LB{labels}' * steps})".encode()


def many_records(count):
    moves = "".join(f";{'BW'[n % 2]}[{point}]" for n, point in enumerate(POINTS[:10]))
    return "".join(f"(;GM[40]SZ[52]PB[{n}]C[{'x' * 5000}]{moves})" for n in range(count)).encode()


def largest_picture():
    """25 megapixels, padded to 5 MB."""
    file = BytesIO()
    Image.new("RGBA", (5000, 5000)).save(file, "PNG", compress_level=1)
    return file.getvalue().ljust(5 * 1024 * 1024, b"\0")
