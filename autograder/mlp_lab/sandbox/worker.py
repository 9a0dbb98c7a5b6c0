"""The student's process: load the upload, then run calls and report what they gave."""

import json
import os
import pickle
import random
import sys
import warnings
from typing import Any

import numpy as np

from ..selfcheck.outcome import encode
from ..selfcheck.probe import TERMINAL, find, probe
from .loader import Loader
from .protocol import Confined, Load, Loaded, Run, pack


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
    namespace = Loader(load, send).run()
    send(pack(Loaded()))
    while True:
        run: Run = pickle.load(requests)
        defined = find(namespace, run.name) is not None
        send(defined)
        # What another graded function prints is its own business, not this one's.
        others = {name.rpartition(".")[2] for name in load.graded if name != run.name}
        for code, inputs in run.calls if defined else ():
            send(encode(probe(namespace, code, inputs, load.units.__contains__, others)))
