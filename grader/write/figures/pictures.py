"""Samples as pictures, without matplotlib."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from grader.reference.problem import Problem, Samples

# Viewers smooth a small picture, so each pixel is drawn as a square of several.
SIDE = 96
SAMPLED_FOR_RANGE = 200


def greys(problem: Problem, vectors: Samples) -> NDArray[np.uint8]:
    """Vectors (features, n) as upright images (n, height, width): black ink on white."""
    typical = problem.train[:, :SAMPLED_FOR_RANGE]
    low, high = float(typical.min()), float(typical.max())
    ink = (problem.images(vectors).astype(np.float64) - low) / ((high - low) or 1)
    return np.asarray(255 * (1 - ink.clip(0, 1))).round().astype(np.uint8)


def digit_uri(problem: Problem, sample: int) -> str:
    """Test sample number `sample`, counted from 0, for the src of an <img>."""
    image = greys(problem, problem.test[:, [sample]])[0]
    scale = max(1, SIDE // max(image.shape))
    stream = io.BytesIO()
    Image.fromarray(image.repeat(scale, 0).repeat(scale, 1)).save(stream, "PNG")
    return data_uri(stream.getvalue(), "image/png")


def data_uri(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
