"""A script's variables as bytes. This runs inside the sandbox, with nothing else of grader's."""

import contextlib
import io
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

MOST_ITEMS = 300
MOST_DEPTH = 3


def packed(variables: Mapping[str, Any], largest: int, room: int) -> bytes:
    """An .npz of the arrays that fit in `room`. The empty name holds the small things as JSON."""
    arrays: dict[str, Any] = {}
    small = {}

    def add(name: str, value: Any, depth: int) -> None:
        if hasattr(value, "to_dict") and hasattr(value, "columns"):
            if len(value) > MOST_ITEMS:
                add(name, {key: value[key].to_numpy() for key in value.columns[:32]}, depth)
            else:
                small[name] = json.loads(value.to_json(orient="records"))
        elif (array := _as_array(value, largest)) is not None:
            arrays[name] = array
        elif isinstance(value, dict | list | tuple | str) and len(value) <= MOST_ITEMS:
            try:
                small[name] = _plain(value, depth)
            except TypeError:
                items = value.items() if isinstance(value, dict) else enumerate(value)
                for key, item in items if depth < MOST_DEPTH else ():
                    add(f"{name}{{{key}}}", item, depth + 1)

    for name, value in list(variables.items()):
        # One odd object must not cost the other variables.
        with contextlib.suppress(Exception):
            if not name.startswith("_"):
                add(name, value, 0)
    for name in sorted(arrays, key=lambda name: arrays[name].nbytes):
        if (room := room - arrays[name].nbytes) < 0:
            del arrays[name]
    arrays[""] = np.frombuffer(json.dumps(small).encode(), np.uint8)
    stream = io.BytesIO()
    np.savez(stream, **arrays)
    return stream.getvalue()


def _as_array(value: Any, largest: int) -> Any:
    if isinstance(value, list | tuple):
        if not value or len(value) * np.size(value[0]) > largest:
            return None
    elif not isinstance(value, int | float) and not hasattr(value, "dtype"):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" and array.size <= largest else None


def _plain(value: Any, depth: int) -> Any:
    if depth <= MOST_DEPTH and isinstance(value, dict) and len(value) <= MOST_ITEMS:
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if depth <= MOST_DEPTH and isinstance(value, list | tuple) and len(value) <= MOST_ITEMS:
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, int | float | np.integer | np.floating):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str):
        return value[:MOST_ITEMS]
    raise TypeError
