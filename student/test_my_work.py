"""The self-checks, for those who work in the .py file. Run `pytest` in this folder."""

import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import pytest
from selfcheck.feedback import as_text
from selfcheck.hints import hint_on
from selfcheck.local import PLAIN_MARKS, handout

FOLDER = Path(__file__).parent
SCRIPT = FOLDER / f"{handout().module}.py"
MODULES: dict[str, ModuleType] = {}


def put_modules_aside() -> None:
    """Another handout in the same run of pytest has modules of the same names."""
    names = {path.stem for path in FOLDER.iterdir()}
    for name in [name for name in sys.modules if name.partition(".")[0] in names]:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(FOLDER)):
            MODULES[name] = sys.modules.pop(name)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("question", [question.id for question in handout().questions])
    put_modules_aside()


def showable(text: str) -> str:
    encoding = getattr(sys.__stdout__, "encoding", "ascii")
    return text.encode(encoding, PLAIN_MARKS).decode(encoding)


@pytest.fixture(scope="module")
def script() -> Iterator[ModuleType]:
    module = ModuleType(SCRIPT.stem)
    module.__file__ = str(SCRIPT)
    sys.modules.update(MODULES | {SCRIPT.stem: module})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(FOLDER)
        patch.syspath_prepend(FOLDER)
        run(module)
        yield module
    put_modules_aside()


def run(module: ModuleType) -> None:
    try:
        exec(compile(SCRIPT.read_bytes(), SCRIPT, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(SCRIPT)]
        lines = traceback.format_list(frames) + traceback.format_exception_only(error)
        hint = hint_on(error, SCRIPT.read_bytes().decode(errors="replace"))
        pytest.exit(showable("\n" + "".join(lines) + hint), returncode=1)


def test(question: str, script: ModuleType, capsys: pytest.CaptureFixture[str]) -> None:
    try:
        passed, blocks = handout().reports(vars(script), [question])[question]
    except KeyboardInterrupt as interrupt:
        pytest.exit(showable(str(interrupt)), returncode=2)
    if not passed:
        pytest.fail(showable(as_text(blocks)), pytrace=False)
    with capsys.disabled():
        print(showable("\n" + "\n".join(str(block.text) for block in blocks)))
