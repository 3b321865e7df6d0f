"""Load a photo the way its owner sees it."""

from __future__ import annotations

import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import cv2
import numpy as np

from vision.sources.files import open_file
from vision.sources.problems import Problem, SourceError
from vision.sources.source import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PHOTO_BYTES = 300 * 10**6
MAX_PHOTO_PIXELS = 120 * 10**6

# Named, because some of Pillow's other formats run outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM")
# Both a white card and black ink stand out against it.
_GROUND = (128, 128, 128)


def load_photo(path: str | Path) -> Picture:
    """The upright photo at its full size, as 8-bit BGR. Raises SourceError."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    path = Path(path)
    formats = _available_formats()
    limit = f"{MAX_PHOTO_PIXELS // 10**6} megapixels"
    too_large = SourceError(Problem.TOO_LARGE, f"{path} is too large: the limit is {limit}. Use a smaller photo.")
    file = open_file(path, kind="photo", wrong_kind=Problem.NOT_PHOTO, max_bytes=MAX_PHOTO_BYTES)
    # Pillow warns of large photos and of odd metadata; neither is the user's concern.
    with file, warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(file, formats=formats) as image:
                if image.width * image.height > MAX_PHOTO_PIXELS:
                    raise too_large
                image.load()
                ImageOps.exif_transpose(image, in_place=True)
                return _to_bgr(image)
        except Image.DecompressionBombError:
            raise too_large from None
        # Once imported, ultralytics patches Image.open to look for a plug-in of its own for any unknown file.
        except (UnidentifiedImageError, ModuleNotFoundError):
            raise SourceError(
                Problem.NOT_PHOTO, f"{path} is not a photo. Use a JPEG, PNG, WebP or HEIC file."
            ) from None
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
            raise SourceError(Problem.CUT_OFF, f"{path} is cut off or damaged. Copy the photo again.") from error


@cache
def _available_formats() -> tuple[str, ...]:
    import pi_heif
    from PIL import Image

    Image.init()
    pi_heif.register_heif_opener()
    return tuple(name for name in _FORMATS if name in Image.OPEN)


def _to_bgr(image: Image) -> Picture:
    from PIL.Image import new

    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep greys to white.
        levels = np.asarray(image, dtype=np.float32)
        white = next((top for top in (1, 255) if levels.max() <= top), 65535)
        grey = np.clip(levels * (255 / white) + 0.5, 0, 255).astype(np.uint8)
        return cast(Picture, cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = new("RGB", image.size, _GROUND)
        image.paste(layer, mask=layer)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    return cast(Picture, cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR))
