"""The `mlp-lab` command. Each subcommand imports what it needs, so that --help is instant."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .lab.places import BUILT_IN

if TYPE_CHECKING:
    from .sandbox.confine import Confinement

LABS = [*BUILT_IN]
LANGUAGES = ["en", "fr"]
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

lab_option = click.option("--lab", type=click.Choice(LABS), default="naive-mlp", show_default=True)
lang_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default="en",
    show_default=True,
    help="The language of the students' feedback.",
)
trust_option = click.option(
    "--trust-code",
    is_flag=True,
    help="Where Landlock is missing, run the code unconfined, with access to all your files.",
)


def confinement(trusted: bool) -> "Confinement":
    from .sandbox.confine import NO_LANDLOCK, Confinement, has_landlock

    if has_landlock():
        return Confinement.LANDLOCK
    if trusted:
        return Confinement.NONE
    raise click.ClickException(NO_LANDLOCK)


def catalogue(lang: str, lab: str) -> None:
    from .lab.catalogue import activate
    from .lab.loading import load

    activate(lang, load(lab))


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if os.name != "posix":
            raise click.ClickException("mlp-lab needs Linux or macOS. On Windows, use WSL.")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:  # a full disk, or a folder that cannot be read or written
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="mlp-lab")
def main() -> None:
    """Build and grade the neural-network labs. For course staff only."""


@main.command()
@click.option("--out", type=FOLDER, default="mlp-lab-demo", show_default=True)
@lab_option
@lang_option
def demo(out: Path, lab: str, lang: str) -> None:
    """Grade a small sample class."""
    from .classroom.demo import write_class
    from .classroom.run import grade_class
    from .lab.loading import load

    catalogue(lang, lab)
    with tempfile.TemporaryDirectory() as folder:
        write_class(load(lab), Path(folder))
        click.echo(grade_class(load(lab), Path(folder), out, lang, confinement(trusted=True)))


@main.command()
@click.argument("upload", type=EXISTING)
@lab_option
@lang_option
@trust_option
def check(upload: Path, lab: str, lang: str, trust_code: bool) -> None:
    """Grade one file, folder or zip, and print its feedback."""
    from .sandbox.client import Sandbox

    with closing(Sandbox(confinement(trust_code))) as sandbox:  # it starts while the rest loads
        from .intake.files import Entry
        from .lab.loading import load
        from .marking.grading import grade
        from .marking.transcript import as_transcript

        catalogue(lang, lab)
        entry = Entry("" if upload.is_dir() else upload.name, upload.resolve())
        result = grade([entry], load(lab), sandbox)
    if result.fault:
        raise click.ClickException(
            f"The grader failed; the upload is not at fault.\n{result.fault}"
        )
    click.echo(as_transcript(result, for_staff=True))


@main.command()
@click.argument("source", metavar="CLASS", type=EXISTING)
@click.option("--out", type=FOLDER, required=True, help="Where to write the results.")
@click.option(
    "--jobs", type=click.IntRange(1), help="Uploads graded at once.  [default: all cores]"
)
@lab_option
@lang_option
@trust_option
def grade(source: Path, out: Path, jobs: int | None, lab: str, lang: str, trust_code: bool) -> None:
    """Grade a class, or a course platform's download.

    CLASS is a folder or zip with one entry for each student, or a download from Gradescope,
    Canvas, Brightspace or Moodle.
    """
    from .classroom.run import grade_class
    from .lab.loading import load

    catalogue(lang, lab)
    click.echo(grade_class(load(lab), source, out, lang, confinement(trust_code), jobs))


@main.command()
@click.option("--out", type=FOLDER, required=True, help="The zips go in its folder for the lab.")
@click.option(
    "--practice", is_flag=True, help="Show scores and all feedback at once on Gradescope."
)
@lab_option
@lang_option
def build(out: Path, practice: bool, lab: str, lang: str) -> None:
    """Write the handouts and Gradescope's autograder.zip."""
    from .classroom.output import writing_to
    from .lab.loading import load
    from .shipping.autograder import autograder_zip
    from .shipping.handout import handout_zip

    with writing_to(out / lab) as output:
        for language in LANGUAGES:
            output.add(f"handout-{language}.zip", handout_zip(load(lab), language))
        output.add("autograder.zip", autograder_zip(load(lab), lang, practice))
    for name in output.files:
        click.echo(f"{out / lab / name}  ({'for students' if 'handout' in name else 'staff only'})")


@main.command()
@lab_option
def audit(lab: str) -> None:
    """Check that the lab's own solutions each get their due."""
    from .lab.audit import audit
    from .lab.loading import load

    try:
        count, complaints = audit(load(lab), confinement(trusted=True))
    except (ValueError, RuntimeError) as error:  # an edit no longer fits, or the reference fails
        raise click.ClickException(str(error)) from error
    click.echo(
        "\n".join([*complaints, f"{count - len(complaints)} of {count} solutions got their due."])
    )
    if complaints:
        raise SystemExit(1)
