"""The student's process: load the upload, then run calls and report what they gave."""

import json
import os
import pickle
import random
import sys
import warnings
from typing import Any

import numpy as np

from ..checks.probe import TERMINAL
from .protocol import Confined, Load, Loaded, pack
from .trials import Bench


def serve(channel: int) -> None:
    requests, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")
    dumps = json.JSONEncoder().encode

    def send(message: Any) -> None:
        replies.write(dumps(message).encode() + b"\n")
        replies.flush()

    sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = TERMINAL  # type: ignore[misc, assignment]
    warnings.simplefilter("ignore")
    sys.argv = ["upload"]
    random.seed(0)
    np.random.seed(0)
    # Even an unseeded default_rng() must give the same grade on every run.
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
    send(pack(Confined()))
    load: Load = pickle.load(requests)
    bench = Bench(load, send)
    send(pack(Loaded()))
    while True:
        for reply in pickle.load(requests).answer(bench):
            send(reply)
