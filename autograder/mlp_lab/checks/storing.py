"""Records as JSON, exactly: a lab's key, a handout's checks, and a class's stored grades."""

import base64
import json
import pickle
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np

from . import model
from .outcome import Outcome

RECORDS = {name: kind for name, kind in vars(model).items() if is_dataclass(kind)}
RECORDS["Outcome"] = Outcome
"""The types that a lab's key holds, by name."""


def packed(value: Any, records: dict[str, Any]) -> Any:
    """Return the value in JSON's types. What JSON lacks becomes an object with its kind at "@"."""
    if records.get(type(value).__name__) is type(value):
        defaults = {f.name: f.default for f in fields(value)} if is_dataclass(value) else {}
        content = {name: getattr(value, name) for name in defaults or value._fields}
        unusual = {
            name: packed(item, records)
            for name, item in content.items()
            if name not in defaults
            or type(item) is not type(defaults[name])
            or item != defaults[name]
        }
        return {"@": type(value).__name__, **unusual}
    if type(value) is datetime:
        return {"@": "time", "items": value.isoformat()}
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.size:
        return {"@": "array", "type": value.dtype.name, "items": value.tolist()}
    if type(value) is list:
        return [packed(item, records) for item in value]
    if type(value) is tuple:
        return {"@": "tuple", "items": [packed(item, records) for item in value]}
    if type(value) is dict and all(type(key) is str and key != "@" for key in value):
        return {key: packed(item, records) for key, item in value.items()}
    if value is None or type(value) in (str, int, float, bool):
        return value
    if records is not RECORDS:
        return value
    # A strategy may give anything. Only the lab's own files are ever read back.
    return {"@": "pickle", "items": base64.b64encode(pickle.dumps(value, protocol=4)).decode()}


def unpacked(records: dict[str, Any], record: dict[str, Any]) -> Any:
    """Return the value that `packed` made this JSON object from."""
    match record.pop("@", None):
        case None:
            return record
        case "array":
            return np.array(record["items"], record["type"])
        case "tuple":
            return tuple(record["items"])
        case "time":
            return datetime.fromisoformat(record["items"])
        case "pickle" if records is RECORDS:
            return pickle.loads(base64.b64decode(record["items"]))
        case name:
            return records[name](**record)


def dumps(value: Any, records: dict[str, Any] = RECORDS) -> str:
    """Return the value as JSON. With other `records` than a lab's, nothing is ever pickled."""
    return json.dumps(packed(value, records), separators=(",", ":"))


def loads(text: str | bytes, records: dict[str, Any] = RECORDS) -> Any:
    return json.loads(text, object_hook=partial(unpacked, records))
