"""feedback.zip, with each page named as the platform's bulk upload needs."""

import io
import json
import tarfile
from collections.abc import Callable, Iterable
from pathlib import Path

from pathvalidate import sanitize_filename

from ..intake.archives import zipped
from .layouts import Item

PAGE = "feedback.html"


def as_script(html: str, text: str) -> bytes:
    # The empty first lines keep a student's quoted `coding:` from naming the file's encoding.
    lines = ["", "", *text.replace("\0", " ").splitlines()]
    return "".join(f"# {line}".rstrip() + "\n" for line in lines).encode()


def as_notebook(html: str, text: str) -> bytes:
    # Indented, so that Markdown shows what the student wrote and interprets none of it.
    source = "".join(f"    {line}\n" for line in text.splitlines())
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()


def as_tar(html: str, text: str) -> bytes:
    file, member = io.BytesIO(), tarfile.TarInfo(PAGE)
    member.size = len(html.encode())
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(html.encode()))
    return file.getvalue()


# Canvas shows feedback under the name of the student's own file. The best to read come first.
FORMS: dict[str, Callable[[str, str], bytes]] = {
    ".html": lambda html, text: html.encode(),
    ".zip": lambda html, text: zipped([(PAGE, html.encode())]),
    ".py": as_script,
    ".ipynb": as_notebook,
    ".txt": lambda html, text: text.encode(),
    ".gz": as_tar,
    ".tgz": as_tar,
}


def feedback_name(platform: str, upload: list[Item]) -> str:
    """Return the page's name in feedback.zip, or "" if the platform could not match or show it."""
    item = upload[0]
    name = sanitize_filename(item.name.replace("_", " ")).lstrip(".~")
    if platform == "Moodle" and item.id:
        return f"{name}_{item.id}_assignsubmission_file{item.joint}{PAGE}"
    if platform == "Brightspace":
        return f"{item.id} - {name} - {sanitize_filename(item.date)}/{PAGE}"
    if platform == "Canvas":
        # Canvas takes the first two numbers between underscores as the user and the file.
        name = "student" if name.replace(" ", "").isdecimal() else name.replace(" ", "")
        for suffix in FORMS:
            for item in upload:
                if item.attachment and item.file.lower().endswith(suffix):
                    return f"{name}_{item.id}_{item.attachment}_feedback{suffix}"
    return ""


def feedback_zip(pages: Iterable[tuple[str, str, str]]) -> bytes:
    """Return the zip. `pages` has each entry's name, and its feedback as HTML and as text."""
    return zipped((name, FORMS[Path(name).suffix](html, text)) for name, html, text in pages)
