"""The student's process: load the upload, then run calls and report what they gave."""

import json
import os
import pickle
import random
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ..checks.probe import TERMINAL
from .trials import LoadedUpload


def can_read(path: str | Path) -> bool:
    try:
        Path(path).open("rb").close()
    except OSError:
        return False
    return True


def serve(channel: int, reference: str) -> None:
    """Report whether NumPy and the reference can be read, then answer requests for ever."""
    requests, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")

    def send(message: Any) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = TERMINAL  # type: ignore[misc, assignment]
    warnings.simplefilter("ignore")
    sys.argv = ["upload"]
    random.seed(0)
    np.random.seed(0)
    # Even an unseeded default_rng() must give the same grade on every run.
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
    send([can_read(Path(np.__path__[0], "__init__.py")), can_read(reference)])
    load = pickle.load(requests)
    for name, content in load.data_files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    upload = LoadedUpload(load, send)
    send(["loaded"])
    while True:
        for reply in pickle.load(requests).answer(upload):
            send(reply)
