"""One real kernel for each handout, shared by the tests of this folder."""

import pytest
from kernels import Kernel


def kernel_for(lab, lang="en"):
    @pytest.fixture(scope="session")
    def kernel(tmp_path_factory):
        with Kernel(tmp_path_factory.mktemp(lab), lab, lang) as started:
            yield started

    return kernel


naive, backprop = kernel_for("naive-mlp"), kernel_for("backprop")
