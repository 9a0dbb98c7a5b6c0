"""The self-checks, for those who work in the .py file. Run `pytest` in this folder."""

import sys
import traceback
from pathlib import Path
from types import ModuleType

import pytest
from selfcheck.feedback import as_text
from selfcheck.local import PLAIN_MARKS, handout
from selfcheck.review import SelfCheck
from selfcheck.session import interruptible

SCRIPT = Path(__file__).with_name(f"{handout().module}.py")


def showable(text: str) -> str:
    encoding = getattr(sys.__stdout__, "encoding", "ascii")
    return text.encode(encoding, PLAIN_MARKS).decode(encoding)


@pytest.fixture(scope="module")
def self_check() -> SelfCheck:
    module = sys.modules[SCRIPT.stem] = ModuleType(SCRIPT.stem)
    module.__file__ = str(SCRIPT)
    try:
        exec(compile(SCRIPT.read_bytes(), SCRIPT, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(SCRIPT)]
        lines = traceback.format_list(frames) + traceback.format_exception_only(error)
        pytest.exit(showable("\n" + "".join(lines)), returncode=1)
    return handout().self_check(vars(module))


@pytest.mark.parametrize("question", [question.id for question in handout().questions])
def test(question: str, self_check: SelfCheck, capsys: pytest.CaptureFixture[str]) -> None:
    try:
        with interruptible():
            passed, blocks = self_check.report(question)
    except KeyboardInterrupt as interrupt:
        pytest.exit(showable(str(interrupt)), returncode=2)
    if not passed:
        pytest.fail(showable(as_text(blocks)), pytrace=False)
    with capsys.disabled():
        print(showable("\n" + "\n".join(str(block.text) for block in blocks)))
