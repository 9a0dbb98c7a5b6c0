"""Questions and their cases as JSON, exactly. A lab's key and a handout's checks are kept so."""

import base64
import json
import pickle
from dataclasses import fields
from typing import Any

import numpy as np

from .model import Case, Check, Instance, Mistake, Part, Question, Working
from .outcome import Outcome

RECORDS = {
    k.__name__: k for k in (Question, Part, Check, Case, Outcome, Instance, Mistake, Working)
}


def packed(value: Any) -> Any:
    if type(value) in RECORDS.values():
        content = [(each.name, getattr(value, each.name), each.default) for each in fields(value)]
        unusual = {
            name: packed(item)
            for name, item, default in content
            if type(item) is not type(default) or item != default
        }
        return {"@": type(value).__name__, **unusual}
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.size:
        return {"@": "array", "type": value.dtype.name, "items": value.tolist()}
    if type(value) is list:
        return [packed(item) for item in value]
    if type(value) is tuple:
        return {"@": "tuple", "items": [packed(item) for item in value]}
    if type(value) is dict and all(type(key) is str and key != "@" for key in value):
        return {key: packed(item) for key, item in value.items()}
    if value is None or type(value) in (str, int, float, bool):
        return value
    # A strategy may give anything. Only the lab's own files are ever read back.
    return {"@": "pickle", "items": base64.b64encode(pickle.dumps(value, protocol=4)).decode()}


def unpacked(record: dict[str, Any]) -> Any:
    match record.pop("@", None):
        case None:
            return record
        case "array":
            return np.array(record["items"], record["type"])
        case "tuple":
            return tuple(record["items"])
        case "pickle":
            return pickle.loads(base64.b64decode(record["items"]))
        case name:
            return RECORDS[name](**record)


def dumps(value: Any) -> str:
    return json.dumps(packed(value), separators=(",", ":"))


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=unpacked)
