"""The `mlp-lab` command. Each subcommand imports what it needs, so that --help is instant."""

import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from .lab.errors import LabError
from .lab.paths import BUILT_IN
from .startup import tune

if TYPE_CHECKING:
    from .sandbox.confine import Confinement

LABS = [*BUILT_IN]
LANGUAGES = ["en", "fr"]
PLATFORMS = ["canvas", "moodle", "brightspace", "gradescope", "blackboard", "none"]
EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
LAB_HELP = f"{', '.join(LABS)}, or the path of a lab's folder."

lab_option = click.option("--lab", default="naive-mlp", show_default=True, help=LAB_HELP)
course_option = click.option("--course", type=FILE, help="The course's settings: course.toml.")
lang_option = click.option(
    "--lang",
    type=click.Choice(["auto", *LANGUAGES]),
    help="The language of the feedback.  [default: auto, that of each student's handout]",
)
trust_option = click.option(
    "--trust-code",
    is_flag=True,
    help="Where Landlock is missing, run the code unconfined, with access to all your files.",
)
container_option = click.option(
    "--container",
    type=click.Choice(["docker", "podman"]),
    help="Grade in a container with no network, as a Mac or Windows must.",
)


def confinement(trusted: bool) -> "Confinement":
    from .sandbox.confine import Confinement, has_landlock

    if has_landlock():
        return Confinement.LANDLOCK
    if os.environ.get("MLP_LAB_IN_CONTAINER") and os.geteuid() == 0:
        return Confinement.OTHER_USER
    if trusted:
        return Confinement.NONE
    raise cannot_confine(
        "Or use Gradescope or WSL 2, or pass --trust-code for code that may have all your files."
    )


def cannot_confine(other_ways: str) -> click.ClickException:
    """Return the refusal, which gives the command that was typed, to run in a container."""
    engine = "podman" if shutil.which("podman") else "docker"
    join = shlex.join if os.name == "posix" else subprocess.list2cmdline
    return click.ClickException(
        "This machine cannot confine students' code: that needs Linux with Landlock.\n"
        "With Docker or Podman started, this runs it in a container with no network:\n\n"
        f"    {join([*sys.argv, '--container', engine])}\n\n{other_ways}"
    )


def in_container(engine: str) -> NoReturn:
    """Run the current command in a container, and exit as it does."""
    from .build import image
    from .lab.loading import load

    context = click.get_current_context()
    given = context.params | {"container": None}
    if given["lab"] and given["lab"] not in LABS:
        given["lab"] = Path(given["lab"])
    words: list[str | Path] = [str(context.command.name)]
    for parameter in context.command.params:
        if value := given[parameter.name or ""]:
            words += parameter.opts[:1] if isinstance(parameter, click.Option) else []
            words += [] if value is True else [value if isinstance(value, Path) else str(value)]
    settings = image.remembered(given.get("out")) | {key: v for key, v in given.items() if v}
    lab = load(settings.get("lab", "naive-mlp"), settings.get("course"))
    paths = [value for value in settings.values() if isinstance(value, Path)]
    raise SystemExit(image.run(engine, words, paths, lab.imports, given.get("out")))


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # the terminal may lack a name's letters
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (LabError, OSError) as error:  # such as a full disk, or a folder that is closed
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="mlp-lab")
def main() -> None:
    """Build and grade the neural-network labs. For course staff only."""
    if os.name != "posix" and not any(word.startswith("--container") for word in sys.argv):
        if click.get_current_context().invoked_subcommand in ("check", "grade"):
            raise cannot_confine("Or install mlp-lab in WSL 2.")
        raise click.ClickException("This command needs Linux or macOS. On Windows, use WSL 2.")
    tune()


@main.command()
@click.option("--out", type=FOLDER, help="[default: mlp-lab-demo, or mlp-lab-demo-LAB]")
@lab_option
@lang_option
def demo(out: Path | None, lab: str, lang: str | None) -> None:
    """Grade a small sample class."""
    from .authoring.demo import write_class
    from .classroom.run import Class, grade_into
    from .classroom.settings import Options
    from .lab.loading import load

    # A folder holds one lab's grades.
    out = out or Path("mlp-lab-demo" if lab == "naive-mlp" else f"mlp-lab-demo-{load(lab).name}")
    with tempfile.TemporaryDirectory() as folder:
        write_class(load(lab), Path(folder))
        source = Class(Path(folder), lambda: confinement(trusted=True), platform="none")
        click.echo(grade_into(out, source, Options(lab, lang=lang or "auto")))


@main.command()
@click.argument("upload", type=EXISTING)
@lab_option
@course_option
@lang_option
@trust_option
@container_option
def check(
    upload: Path,
    lab: str,
    course: Path | None,
    lang: str | None,
    trust_code: bool,
    container: str | None,
) -> None:
    """Grade one file, folder or zip, and print its feedback, with the fixes that staff see."""
    if container:
        in_container(container)
    from .lab.loading import load
    from .sandbox.client import Sandbox

    imports = load(lab, course).imports if course or lab not in LABS else ()
    # It starts while the rest loads.
    with closing(Sandbox(confinement(trust_code), imports)) as sandbox:
        from .grading.grading import grade
        from .grading.transcript import as_transcript, on_mark, on_written
        from .intake.files import Entry
        from .lab.catalogue import activate

        set_lab = load(lab, course)
        entry = Entry("" if upload.is_dir() else upload.name, upload.resolve())
        result = grade([entry], set_lab, sandbox)
    if result.fault:
        raise click.ClickException(
            f"The grader failed; the upload is not at fault.\n{result.fault}"
        )
    activate(lang if lang in LANGUAGES else result.language or "en", set_lab)
    result.marks = [mark for mark in result.marks if mark.id not in set_lab.given]
    told = [block for part in result.parts for block in part.blocks]
    result.notes = [block for block in result.notes if block not in told]
    click.echo(as_transcript(result, for_staff=True))
    if set_lab.course.written:
        click.echo(on_written(set_lab))
    elif set_lab.course.out_of:
        click.echo(on_mark(set_lab, set_lab.final_mark(result.total)))


@main.command()
@click.argument("source", metavar="[CLASS]", type=EXISTING, required=False)
@click.option("--out", type=FOLDER, required=True, help="The folder of results.")
@click.option("--lab", help=f"{LAB_HELP}  [default: naive-mlp]")
@course_option
@click.option("--gradebook", type=FILE, help="The platform's export, to fill in.")
@click.option("--column", help="The export's column for this lab, if several could be meant.")
@click.option(
    "--platform",
    type=click.Choice(PLATFORMS, case_sensitive=False),
    help="Where CLASS comes from, if its names do not show it.",
)
@lang_option
@click.option(
    "--report-lang",
    type=click.Choice(LANGUAGES),
    help="The language of the report.  [default: --lang, or en]",
)
@click.option(
    "--jobs", type=click.IntRange(1), help="Uploads graded at once.  [default: all cores]"
)
@trust_option
@container_option
def grade(
    source: Path | None,
    out: Path,
    platform: str | None,
    jobs: int | None,
    trust_code: bool,
    container: str | None,
    **remembered: Any,
) -> None:
    """Grade a class into a folder, beside the students who are already there.

    CLASS is a course platform's download, a folder or zip with one entry for each student, or
    one upload that is named after its owner.
    With no CLASS, this applies every overrides*.csv and the course file to the stored grades.
    The folder remembers its lab, course file, export, column and languages.
    """
    if container:
        in_container(container)
    from .classroom.run import Class, grade_into
    from .classroom.settings import Options

    to_grade = Class(source, lambda: confinement(trust_code), platform, jobs) if source else None
    click.echo(grade_into(out, to_grade, Options(**remembered)))


@main.command()
@click.option("--out", type=FOLDER, required=True, help="The zips go in its folder for the lab.")
@click.option(
    "--practice", is_flag=True, help="Show scores and all feedback at once on Gradescope."
)
@lab_option
@course_option
@lang_option
def build(out: Path, practice: bool, lab: str, course: Path | None, lang: str | None) -> None:
    """Write the handouts and Gradescope's autograder.zip."""
    from .build.autograder import autograder_zip
    from .build.handout import handout_zip
    from .build.messages import refresh
    from .classroom.output import writing_to
    from .lab.loading import load

    set_lab = load(lab, course)
    for line in refresh(load(lab)):
        click.echo(line)
    zips = {f"handout-{each}.zip": handout_zip(set_lab, each) for each in set_lab.languages}
    forced = lang if lang in LANGUAGES else None
    zips["autograder.zip"] = autograder_zip(set_lab, forced, practice)
    with writing_to(out / set_lab.name) as output:
        for name, content in zips.items():
            output.new(name).write_bytes(content)
    for name in zips:
        readers = "staff only" if name == "autograder.zip" else "for students"
        click.echo(f"{output.folder / name}  ({readers})")
    for path, copy in output.set_aside.items():
        click.echo(f"{path} had been edited. Your version is now {copy.name}.")


@main.command()
@lab_option
def audit(lab: str) -> None:
    """Check that the lab's own solutions each get their due."""
    from .authoring.audit import audit
    from .lab.loading import load

    passed, report = audit(load(lab), confinement(trusted=True))
    click.echo(report)
    if not passed:
        raise SystemExit(1)


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--from", "original", help=f"Copy this lab: {LAB_HELP}")
def new(folder: Path, original: str | None) -> None:
    """Write a small working lab to edit, or a copy of a lab."""
    from .authoring.new import write_lab

    for name in write_lab(folder, original):
        click.echo(folder / name)
    click.echo(f"Edit these, then run: mlp-lab audit --lab {shlex.quote(str(folder.absolute()))}")
