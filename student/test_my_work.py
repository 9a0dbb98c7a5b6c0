"""The self-checks, for those who work in the .py file. Run `pytest` in this folder."""

import runpy
import traceback
from pathlib import Path

import pytest
from selfcheck.feedback import as_text
from selfcheck.local import handout
from selfcheck.review import SelfCheck

SCRIPT = Path(__file__).with_name(f"{handout().module}.py")


@pytest.fixture(scope="module")
def self_check() -> SelfCheck:
    try:
        return handout().self_check(runpy.run_path(str(SCRIPT)))
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(SCRIPT)]
        lines = traceback.format_list(frames) + traceback.format_exception_only(error)
    pytest.exit("\n" + "".join(lines), returncode=1)


@pytest.mark.parametrize("question", [question.id for question in handout().questions])
def test(question: str, self_check: SelfCheck, capsys: pytest.CaptureFixture[str]) -> None:
    passed, blocks = self_check.report(question)
    if not passed:
        pytest.fail(as_text(blocks), pytrace=False)
    with capsys.disabled():
        print("\n" + " — ".join(block.text for block in blocks))
