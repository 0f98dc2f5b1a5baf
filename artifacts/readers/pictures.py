"""Pictures: turned upright, and made small enough for every provider."""

import io
from collections.abc import Iterator

from PIL import Image, ImageOps

from artifacts.readers.reading import Reading, UnreadableError

FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]
MAX_PIXELS = 110_000_000
# Providers scale down to about this anyway, and 20 of this size fit in one request.
MAX_SIDE, MAX_BYTES = 1568, 1_000_000

Image.MAX_IMAGE_PIXELS = None  # `read` checks, and can name the size.


def read(data: bytes, suffix: str) -> Reading:
    source = Image.open(io.BytesIO(data), formats=FORMATS)
    facts = f"{source.width:,} by {source.height:,} pixels"
    if source.width * source.height > MAX_PIXELS:
        raise UnreadableError("too_complex", f"is {facts}, which is too many. Scale it down.")
    if source.format != "MPO" and getattr(source, "is_animated", False):
        facts += ", first frame only"
    photograph = source.format in ("JPEG", "MPO")
    source.draft("RGB", (MAX_SIDE, MAX_SIDE))
    ImageOps.exif_transpose(source, in_place=True)
    picture = _opaque(source)
    for media_type, converted in _encodings(picture, photograph):
        if len(converted) <= MAX_BYTES:
            pixels = picture.width * picture.height
            return Reading("image", media_type, facts, converted=converted, pixels=pixels)
    raise UnreadableError("too_complex", "cannot be made small enough. Scale it down.")


def _opaque(picture: Image.Image) -> Image.Image:
    """Shrink it and lay it on white, since models see transparency as black."""
    if picture.mode.startswith("I;16"):  # Converting would clip it to white.
        picture = picture.point(lambda value: value / 256).convert("L")
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return paper


def _encodings(picture: Image.Image, photograph: bool) -> Iterator[tuple[str, bytes]]:
    """Yield it ever smaller. Screenshots and drawings start without loss."""
    tries = [("png", 0)] * (not photograph) + [("jpeg", 85), ("jpeg", 60), ("jpeg", 30)]
    for kind, quality in tries:
        encoded = io.BytesIO()
        picture.save(encoded, kind, quality=quality)
        yield f"image/{kind}", encoded.getvalue()
