"""Made-up classes, and a quick way to see whose work each row got."""

import io
import re
import tarfile
import tempfile
import zipfile
from pathlib import Path

from helpers import write
from mlp_lab.classroom.output import Output
from mlp_lab.classroom.roster import Roster
from mlp_lab.classroom.run import read_once
from mlp_lab.classroom.store import Store, oldest_first
from mlp_lab.intake.files import read
from mlp_lab.lab.loading import load
from mlp_lab.platforms.reading import Download, read_class

LAB = load("naive-mlp")


def work(who):
    return f"# by {who}\ndef sigmoid(z): ...\nclass NaiveMLP:\n    def train(self): ...\n"


def helper(who):
    return f"# by {who}\ndef exp(z): ...\n"


def encoded(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(encoded(content))
            archive.addfile(member, io.BytesIO(encoded(content)))
    return file.getvalue()


def opened(tmp_path, files, platform=None, earlier=None, name="download"):
    """`files` is a dict of them, or the bytes of an archive."""
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    if isinstance(files, dict):
        write(folder / name, files)
    else:
        (folder / name).write_bytes(files)
    return read_class(folder / name, LAB, folder, platform=platform, earlier=earlier)


def authors(upload):
    code = b"".join(read(upload.entries).code.values()).decode(errors="replace")
    return " ".join(sorted(set(re.findall(r"# by (\w+)", code))))


def rows_after(tmp_path, *downloads, platform=None, names=None):
    """For each row, once these are given in turn: who wrote its last upload, then its flags."""
    store, sections, written_by = Store(Output(tmp_path)), set(), {}
    for files, name in zip(downloads, names or ["download"] * len(downloads)):
        earlier = Download(store.index.students, sections, [])
        download = opened(tmp_path, files, platform, earlier, name)
        sections, store.run = download.sections, store.run + 1
        for student in download.students:
            for upload in student.uploads:
                read_once(upload)
                written_by[upload.digest] = authors(upload)
            store.add(student)
    students = [owner.student for owner in Roster(store.index.students, None, LAB, []).owners]
    return {
        each.submission: " ".join(
            [written_by[oldest_first(each.uploads)[-1].digest], *each.flags]
        ).strip()
        for each in students
        if each.uploads
    }
