"""Write 10 class layouts for the lab naive-mlp, and print the rows that each must get.

Usage: make_layouts.py OUT_DIR

Model-written and model-labelled, without sight of the grader. All names and ids are made up.

The output is tab-separated: the path to grade (under OUT_DIR), the student, the id that the layout
gives (if any), the total, and a note. Nothing but the layouts is written.
"""

import io
import json
import sys
import tarfile
import zipfile
from pathlib import Path

HEAD = "import numpy as np\n"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))\n"
BCE = """\
def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))
"""
CLASS = """\
class NaiveMLP:
    def __init__(self, layer_sizes, step=0.1, seed=None):
        self.sizes = list(layer_sizes)
        self.step = float(step)
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def predict(self, X, threshold=0.5):
        return (self.forward(X) >= threshold).astype(int)

    def loss(self, X, y):
        return bce_loss(y, self.forward(X))

    def forward(self, X):
        for W, b in zip(self.W, self.b):
            X = sigmoid(X @ W + b)
        return X[:, 0]

    def _all_param_tags(self):
        for kind, arrays in (("W", self.W), ("b", self.b)):
            for l, array in enumerate(arrays):
                for index in np.ndindex(array.shape):
                    yield (kind, l, *index)

    def _get_param(self, tag):
        return getattr(self, tag[0])[tag[1]][tuple(tag[2:])]

    def _set_param(self, tag, val):
        getattr(self, tag[0])[tag[1]][tuple(tag[2:])] = val

    def train(self, X, y, epochs=10, verbose=True):
"""
TRAIN = """\
        for epoch in range(epochs):
            before = self.loss(X, y)
            kept = {}
            for tag in self._all_param_tags():
                old, best = self._get_param(tag), before
                for move in (-self.step, self.step):
                    self._set_param(tag, old + move)
                    trial = self.loss(X, y)
                    if trial < best:
                        best, kept[tag] = trial, old + move
                self._set_param(tag, old)
            for tag, value in kept.items():
                self._set_param(tag, value)
            after = self.loss(X, y)
            if verbose:
                print(epoch + 1, after)
            if abs(after - before) < 1e-12:
                break
"""
APPLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        " + bytes(40)
PDF = b"%PDF-1.4\n%\xe2\xe3\n%%EOF\n"


def parts(total):
    sigmoid = "def sigmoid(z):\n    raise NotImplementedError\n" if total == 90 else SIGMOID
    return [HEAD, sigmoid, BCE, CLASS + ("        raise NotImplementedError\n" if total == 60 else TRAIN)]


def py(total):
    return "\n\n".join(parts(total))


def split(total):
    """(naive_mlp.py, helpers.py), which must be graded together."""
    head, sigmoid, bce, model = parts(total)
    return f"{head}from helpers import bce_loss, sigmoid\n\n\n{model}", "\n\n".join([head, sigmoid, bce])


def nb(total):
    cells = [dict(cell_type="code", metadata={}, execution_count=None, outputs=[], source=p) for p in parts(total)]
    return json.dumps(dict(cells=cells, metadata={}, nbformat=4, nbformat_minor=4))


def raw(data):
    return data if isinstance(data, bytes) else data.encode()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2026, 1, 20, 9, 0, 0)), raw(data), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(raw(data))
            archive.addfile(info, io.BytesIO(raw(data)))
    return out.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


CLASSES = {}  # path: (an archive's bytes or a folder's files, rows)

CLASSES["01-canvas.zip"] = zipped({
    "onestudent_41001_9000001_naive_mlp.py": py(100),
    "twostudent_LATE_41002_9000002_naive_mlp-2.py": py(90),
    "threestudent_41003_9000003_naive_mlp-1.py": split(100)[0],
    "threestudent_41003_9000004_helpers-1.py": split(100)[1],
    "threestudent_41003_9000005_report_2026_01.pdf": PDF,
    "de_quatreétudiante_41004_9000006_lab_1_300004.zip": zipped({"lab 1/naive_mlp.py": py(60), "__MACOSX/lab 1/._naive_mlp.py": APPLE}),
    "onestudent_41005_9000007_Copy of naive_mlp.ipynb": nb(60),
    "sixstudent_41006_9000008_naive_mlp-3f2b8c1e-5a47-4d09-9b1c-7e6f0a2d4c88.py": py(100),
    "sevenstudent_41007_9000009_naive_mlp.py": py(90),
    "eightstudent_41008_9000009_naive_mlp.py": py(90),
}), [
    ("onestudent", "41001", 100, ""), ("twostudent", "41002", 90, "late, resubmitted"),
    ("threestudent", "41003", 100, "Canvas renamed both the file and its helper"),
    ("de_quatreétudiante", "41004", 60, "underscores and digits in the names"), ("onestudent", "41005", 60, "a namesake"),
    ("sixstudent", "41006", 100, "a uuid suffix"), ("sevenstudent", "41007", 90, "a group: one attachment id"),
    ("eightstudent", "41008", 90, "a group: one attachment id"),
]

CLASSES["02-brightspace-two-downloads"] = {
    "Lab 1 Download Jan 16, 2026 900 AM.zip": zipped({
        "index.html": "<html><body>Lab 1</body></html>",
        "51001-62001 - Student One - Jan 15, 2026 930 AM/naive_mlp.py": py(60),
        "51001-62001 - Student One - Jan 15, 2026 1104 PM/naive_mlp.py": py(100),
        "51002-62001 - Student Two - Jan 15, 2026 1205 AM/naive_mlp.py": py(100),
        "51002-62001 - Student Two - Jan 15, 2026 120 AM/naive_mlp.py": py(90),
        "51003-62001 - Student Three-Trois - Jan 9, 2026 500 PM/naive_mlp.py": py(60),
    }),
    "Lab 1 Download Feb 2, 2026 900 AM.zip": zipped({
        "index.html": "<html><body>Lab 1</body></html>",
        "51003-62001 - Student Three-Trois - Feb 1, 2026 800 AM/lab1.zip": zipped({"naive_mlp.py": py(100)}),
        "51004-62001 - Student O'Four - January 31, 2026 1159 PM - Lab 1 - final.ipynb": nb(90),
        "51005-62001 - Student One - Jan 20, 2026 1200 PM/naive_mlp.py": py(60),
    }),
}, [
    ("Student One", "51001", 100, "11:04 PM is after 9:30 AM"), ("Student Two", "51002", 90, "1:20 AM is after 12:05 AM; the latest is worse"),
    ("Student Three-Trois", "51003", 100, "resubmitted in the second download"), ("Student O'Four", "51004", 90, "the flat form"),
    ("Student One", "51005", 60, "a namesake"),
]

MOODLE = "CSI0000-Lab 1-88001"
CLASSES["03-moodle-rezipped-on-a-mac.zip"] = zipped({
    f"{MOODLE}/.DS_Store": b"\0\0\0\1Bud1",
    f"__MACOSX/{MOODLE}/Student One_71001_assignsubmission_file/._naive_mlp.py": APPLE,
    **under(MOODLE, {
        "Student One_71001_assignsubmission_file/naive_mlp.py": py(100),
        "Student One_71001_assignsubmission_onlinetext/onlinetext.html": "<p>See my file.</p>",
        "E\u0301tudiante Deux_71002_assignsubmission_file/naive_mlp.py": split(90)[0],
        "E\u0301tudiante Deux_71002_assignsubmission_file/helpers.py": split(90)[1],
        "Student Three Jr._71003_assignsubmission_file/lab1.tar.gz": tarred({"lab1/naive_mlp.py": py(60)}),
        "Team A-Student Four_71004_assignsubmission_file_/naive_mlp.ipynb": nb(100),
        "Team A-Student Five_71005_assignsubmission_file_/naive_mlp.ipynb": nb(100),
        "Notes-Lab 1-88001.csv": "\ufeffIdentifiant,\"Nom complet\",Note\nParticipant71001,\"Student One\",\n",
    }),
}), [
    ("Student One", "71001", 100, "also has an online text"), ("Étudiante Deux", "71002", 90, "decomposed accent; two files"),
    ("Student Three Jr.", "71003", 60, ""), ("Student Four", "71004", 100, "Team A"), ("Student Five", "71005", 100, "Team A"),
]

CLASSES["04-gradescope"] = under("Downloads/assignment_1000001_export", {
    "submission_200000001/naive_mlp.py": py(100),
    "submission_200000002/lab1/naive_mlp.py": split(60)[0],
    "submission_200000002/lab1/helpers.py": split(60)[1],
    "submission_200000003/upload.zip": zipped({"naive_mlp.ipynb": nb(90)}),
    "submission_metadata.yml": """\
---
submission_200000001:
  :submitters:
  - :name: Student One
    :sid: '0300001'
    :email: one@example.edu
  :created_at: 2026-01-15 18:04:05.123456000 Z
  :score: 0.0
  :status: processed
  :results:
    output: |+
      :name: is not a student

    tests:
    - name: sigmoid
      max_score: 10
  :history:
  - :created_at: 2026-01-16 09:00:00.000000000 Z
    :submitters:
    - :name: Student One
      :sid: '0300001'
    :score: 40.0
...
submission_200000002:
  :submitters:
  - :name: "\\xC9tudiante Deux"
    :sid: '0300002'
    :email: two@example.edu
  - :name: 'Student O''Three'
    :sid: 300003
    :email: three@example.edu
  :created_at: 2026-01-15 19:00:00.000000000 Z
  :history: []
submission_200000003:
  :submitters:
  - :name: Student Four
    :sid:
    :email: four@example.edu
  :created_at: 2026-01-15 20:00:00.000000000 Z
""",
}), [
    ("Student One", "0300001", 100, "the history is not graded"), ("Étudiante Deux", "0300002", 60, "a group"),
    ("Student O'Three", "300003", 60, "a group"), ("Student Four", "", 90, "no student id"),
]

CLASSES["05-canvas-sections"] = {
    "Section A00/submissions.zip": zipped({"onestudent_41001_9000001_naive_mlp.py": py(100), "twostudent_41002_9000002_naive_mlp.py": py(60)}),
    "Section B00/submissions/threestudent_41003_9000003_naive_mlp.py": py(90),
    "Section B00/submissions/fourstudent_LATE_41004_9000004_lab1.zip": zipped({"naive_mlp.py": py(100)}),
    "Section C00/submissions (1).zip": zipped({"fivestudent_41005_9000005_naive_mlp.ipynb": nb(60)}),
    "marking notes.txt": "B00 had an extension.\n",
}, [
    ("onestudent", "41001", 100, "A00, zipped"), ("twostudent", "41002", 60, "A00, zipped"), ("threestudent", "41003", 90, "B00, unpacked"),
    ("fourstudent", "41004", 100, "B00, late"), ("fivestudent", "41005", 60, "C00, a section of one"),
]


def blackboard(user, name, time, files):
    stem = f"Lab 1_{user}_attempt_2026-01-{time}"
    receipt = f"Name: {name} ({user})\nAssignment: Lab 1\nCurrent Grade: Needs Grading\n\nFiles:\n"
    receipt += "".join(f"\tOriginal filename: {file}\n\tFilename: {stem}_{file}\n" for file in files)
    return {f"{stem}.txt": receipt, **{f"{stem}_{file}": data for file, data in files.items()}}


CLASSES["06-blackboard.zip"] = zipped({
    **blackboard("sone001", "Student One", "15-18-04-05", {"naive_mlp.py": py(100)}),
    **blackboard("stwo002", "Student Two", "14-09-00-00", {"naive_mlp.py": py(60)}),
    **blackboard("stwo002", "Student Two", "15-23-58-10", {"naive_mlp.py": py(90)}),
    **blackboard("sthr003", "Student Three", "15-10-11-12", dict(zip(("naive_mlp.py", "helpers.py"), split(100)))),
    **blackboard("sfou004", "Student Four", "13-08-30-00", {"lab1.zip": zipped({"naive_mlp.py": py(60)}), "report.pdf": PDF}),
}), [
    ("Student One", "sone001", 100, ""), ("Student Two", "stwo002", 90, "the later of two attempts"),
    ("Student Three", "sthr003", 100, "two files"), ("Student Four", "sfou004", 60, ""),
]


def repository(files):
    return {".git/HEAD": "ref: refs/heads/main\n", ".github/workflows/classroom.yml": "name: tests\n", "README.md": "# Lab 1\n",
            "tests/test_naive_mlp.py": "from naive_mlp import sigmoid\n\n\ndef test_half():\n    assert sigmoid(0) == 0.5\n", **files}


CLASSES["07-github-classroom"] = under("naive-mlp-submissions", {
    **under("naive-mlp-student-one", repository({"naive_mlp.py": py(100)})),
    **under("naive-mlp-stwo2026", repository({"src/naive_mlp.py": py(90)})),
    **under("naive-mlp-student-one-2", repository({"naive_mlp.py": py(60)})),
    **under("naive-mlp-team-four", repository({"naive_mlp.ipynb": nb(100), ".ipynb_checkpoints/naive_mlp-checkpoint.ipynb": nb(60)})),
}), [
    ("student-one", "", 100, ""), ("stwo2026", "", 90, "under src/"),
    ("student-one-2", "", 60, "another account, not a resubmission"), ("team-four", "", 100, "a stale checkpoint"),
]


def sakai(person, files):
    stem = person.replace(" ", "")
    return under(f"Lab 1/{person}", {"timestamp.txt": "20260115180405123", "comments.txt": "", f"{stem}_submissionText.html": "<p></p>",
                                     "Feedback Attachment(s)/": "", **under("Submission attachment(s)", files)})


CLASSES["08-sakai.zip"] = zipped({
    "Lab 1/grades.csv": '"Lab 1","SCORE_GRADE_TYPE"\n""\n"Display ID","ID","Last Name","First Name","grade"\n"sone001","sone001","One","Student",""\n',
    **sakai("One, Student(sone001)", {"naive_mlp.py": py(90)}),
    **sakai("Two, Student(stwo002)", {"lab1.zip": zipped({"lab1/naive_mlp.py": py(100)})}),
    **sakai("Three, Student(sthr003)", dict(zip(("naive_mlp.py", "helpers.py"), split(60)))),
}), [("One, Student", "sone001", 90, ""), ("Two, Student", "stwo002", 100, ""), ("Three, Student", "sthr003", 60, "two files")]

CLASSES["09-saved-from-email"] = {
    "Student One.py": py(100), "naive_mlp - Student Two.ipynb": nb(90),
    "Student Three.zip": zipped(dict(zip(("naive_mlp.py", "helpers.py"), split(100)))),
    "Student Four/naive_mlp.py": py(60), "Student Four/report.pdf": PDF,
    "Student Five.zip": zipped({"naive_mlp.py": py(90)}), "Student Five/naive_mlp.py": py(90),
    "Student Six and Student Seven.tgz": tarred({"naive_mlp.py": py(60)}),
    "Thumbs.db": b"\xd0\xcf\x11\xe0", "desktop.ini": "[.ShellClassInfo]\r\n", "grades.csv": "name,grade\nStudent One,\n",
}, [
    ("Student One", "", 100, "a loose script"), ("Student Two", "", 90, "a loose notebook"), ("Student Three", "", 100, "a zip"),
    ("Student Four", "", 60, "a folder"), ("Student Five", "", 90, "one row: a zip and its unpacked copy"),
    ("Student Six and Student Seven", "", 60, "a pair; one row, or one each"),
]

CLASSES["10-department-handin.tar.gz"] = tarred(under("./srv/handin/csi0000/2026W", {
    "handin.log": "2026-01-15 sone001 lab1 ok\n",
    "monday/sone001/lab1/naive_mlp.py": py(100), "monday/stwo002/lab1/naive_mlp.py": py(60),
    "monday/sthr003/lab1/naive_mlp.py": split(90)[0], "monday/sthr003/lab1/helpers.py": split(90)[1],
    "thursday/sfou004/lab1/naive_mlp.ipynb": nb(90), "thursday/sfiv005/lab1/handin.zip": zipped({"naive_mlp.py": py(100)}),
})), [
    ("sone001", "", 100, "monday"), ("stwo002", "", 60, "monday"), ("sthr003", "", 90, "monday; two files"),
    ("sfou004", "", 90, "thursday"), ("sfiv005", "", 100, "thursday"),
]

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: make.py OUT_DIR")
    print("layout", "student", "id", "total", "note", sep="\t")
    for layout, (content, rows) in CLASSES.items():
        for name, data in (under(layout, content) if isinstance(content, dict) else {layout: content}).items():
            path = Path(sys.argv[1], name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(raw(data))
        for row in rows:
            print(layout, *row, sep="\t")
