"""What a picture shows, for tests that must not trust its markup."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageColor


def pixels(image: Image.Image | bytes) -> np.ndarray:
    opened = Image.open(BytesIO(image)) if isinstance(image, bytes) else image
    return np.asarray(opened.convert("RGB"), float)


def painted(picture: np.ndarray, color: str, paper: str = "white") -> np.ndarray:
    """Where the picture is `color`, or a visible tint of it on the paper."""
    full, seen = np.subtract(ImageColor.getrgb(color), ImageColor.getrgb(paper)), picture - ImageColor.getrgb(paper)
    opacity = seen @ full / (full @ full)
    return (opacity > 0.12) & (np.linalg.norm(seen - opacity[..., None] * full, axis=-1) < 6)
