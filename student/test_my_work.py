"""The self-checks, for those who work in the .py file. Run `pytest` in this folder."""

import __future__

import ast
import math
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import pytest
from selfcheck.feedback import Block, as_text
from selfcheck.hints import hint_on
from selfcheck.language import _
from selfcheck.local import PLAIN_MARKS, handout
from selfcheck.probe import TAP, Flood, quietly
from selfcheck.statements import IMPORTS
from selfcheck.stopping import OutOfTime, time_limit

FOLDER = Path(__file__).parent
SCRIPT = FOLDER / f"{handout().module}.py"
SECONDS = 10
MODULES: dict[str, ModuleType] = {}
NOTES: list[str] = []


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
        try:
            run(module)
        except (Exception, SystemExit) as error:
            stop_with(error)
        yield module
    put_modules_aside()


def run(module: ModuleType) -> None:
    """Run the file, leaving out any statement that does not end, as the grader does."""
    flags = __future__.annotations.compiler_flag
    for node in ast.parse(SCRIPT.read_bytes(), SCRIPT).body:
        TAP.reset(())
        try:
            with quietly(), time_limit(math.inf if isinstance(node, IMPORTS) else SECONDS):
                exec(compile(ast.Module([node], []), SCRIPT, "exec", flags), vars(module))
        except (OutOfTime, Flood):
            note = _("Line {line} of your file ran for too long, and was left out.")
            NOTES.append(note.format(line=node.lineno))
        except NameError:
            if not NOTES:  # it may need what was left out
                raise


def stop_with(error: BaseException) -> None:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(SCRIPT)]
    lines = traceback.format_list(frames) + traceback.format_exception_only(error)
    hint = hint_on(error, SCRIPT.read_bytes().decode(errors="replace") if SCRIPT.exists() else "")
    pytest.exit(showable("\n" + "".join(lines) + hint), returncode=1)


def test(question: str, script: ModuleType, capsys: pytest.CaptureFixture[str]) -> None:
    try:
        passed, blocks = handout().reports(vars(script), [question])[question]
    except KeyboardInterrupt as interrupt:
        pytest.exit(showable(str(interrupt)), returncode=2)
    blocks += [Block("text", note) for note in NOTES]
    if not passed:
        pytest.fail(showable(as_text(blocks)), pytrace=False)
    with capsys.disabled():
        print(showable("\n" + "\n".join(str(block.text) for block in blocks)))
