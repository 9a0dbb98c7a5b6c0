"""Random terms, against a model of a few lines."""

import tempfile
from pathlib import Path

import pytest
from helpers import gradebook
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)
from mlp_lab.classroom import overrides, results, store
from mlp_lab.lab.course import Course
from mlp_lab.platforms import layouts
from term import Term, work

PEOPLE = {"Ann Lee": 41001, "Bob Roy": 41002, "Lee Anna": 41003}
EXPORT = "Student,ID,Section,Lab (1)\nPoints Possible,,,100\n" + "".join(
    f"{name},{id},A,\n" for name, id in PEOPLE.items()
)
WORKSHEET = "Identifier,Full name,Last modified (submission),Maximum Grade,Grade\n"
# The clocks change on March 14.
COURSE = "due = 2027-03-12T23:59:00-05:00\nlate_percent_per_day = 10\n[extensions]\n"
FILES = ["naive_mlp.py", "Ann Lee.py", "leeann_41001_9999_a.py", "x_assignsubmission_file_a.py"]
FILES += ["x_roy_attempt_2027-02-11-10-00-00_a.py", "1-2 - Ann Lee - Mar 1, 2027 930 AM - a.py"]
people, shares = st.sampled_from([*PEOPLE]), st.sampled_from([0, 0.5, 1])


class RandomTerm(RuleBasedStateMachine):
    """The model: an upload is (its day in March, its points for train), and None is an email's day.

    Everyone's sigmoid has the same wrong code, so that a line for it holds for any upload.
    """

    def __init__(self, platform):
        super().__init__()
        self.platform = platform
        self.patch, self.folder = pytest.MonkeyPatch(), tempfile.TemporaryDirectory()
        self.term = Term(Path(self.folder.name), self.patch)
        self.downloads, self.given, self.lines = [], {}, {}
        self.last_days, self.export = {}, EXPORT

    def teardown(self):
        self.patch.undo()
        self.folder.cleanup()

    def expected(self, who):
        """Return the mark: the best upload after its penalty, of those that none replaces."""
        theirs = [upload for (owner, _), upload in self.given.items() if owner == who]
        dated = sorted(upload for upload in theirs if upload[0])
        emailed = [upload for upload in theirs if not upload[0]]
        due = 15 if who in self.extended else 12
        standing = [(max(0, day - due) * (self.platform != "Canvas"), x) for day, x in dated]
        if self.platform != "Brightspace":  # an upload replaces one that is just as late
            standing = [*dict(standing).items()]
        standing += [(0, train) for _, train in emailed[-1:]]
        points = 50 + self.lines.get(who, 0)
        return max((points + train) * max(0, 10 - late) / 10 for late, train in standing)

    def worksheet(self):
        times = {who: f"{day} March 2027 11:30 PM" for who, day in self.last_days.items()}
        rows = [
            f"Participant {id},{who},{times.get(who, '-')},100,\n" for who, id in PEOPLE.items()
        ]
        return WORKSHEET + "".join(rows)

    def grade(self, files=None, uploads=(), export=None):
        self.export = export or self.export
        before = self.term.by_name("total") if self.given else {}
        extensions = "".join(f'"{who}" = 2027-03-15T23:59:00-04:00\n' for who in self.extended)
        options = [*self.term.course(COURSE + extensions), *self.term.export(self.export)]
        printed = self.term.grade(files, *options)
        self.given |= dict(uploads)
        rows, name = self.term.table("gradebook.csv")[1:], int(self.platform == "Moodle")
        imported = {row[name]: float(row[-1]) for row in rows if row[-1]}
        assert imported == pytest.approx({who: self.expected(who) for who, _ in self.given})
        for row in gradebook(self.term.out).values():
            has_changed = before.get(row["name"], row["total"]) != row["total"]
            assert has_changed == (f"\n  {row['submission']}" in printed)

    @initialize(who=people, share=shares, day=st.sampled_from([11, 15]), extended=st.sets(people))
    def start(self, who, share, day, extended):
        self.first_day, self.extended = day, extended
        self.hand_in(who, share, FILES[0], now=True)

    @rule(who=people, share=shares, file=st.sampled_from(FILES), now=st.booleans())
    def hand_in(self, who, share, file, now):
        number = len(self.downloads)
        day, id = self.first_day + number, PEOPLE[who]
        name = f"{id}-62 - {who} - Mar {day}, 2027 1130 PM/{file}"
        if self.platform == "Canvas":
            name = f"{who.lower().replace(' ', '')}_{id}_{9000 + number}_{file}"
        elif self.platform == "Moodle":
            name = f"{who}_{id}_assignsubmission_file_{file}"
        self.last_days[who] = day
        self.add(name, who, day, share, now)

    @rule(who=people, share=shares, file=st.sampled_from(FILES))
    def email(self, who, share, file):
        self.add(f"{who}/{file}", who, None, share, now=True)

    def add(self, name, who, day, share, now):
        number = len(self.downloads)
        text = work(sigmoid=0, train=share, number=number)
        export = self.worksheet() if self.platform == "Moodle" else EXPORT  # taken with it
        self.downloads.append(({name: text}, [((who, number), (day, 40 * share))], export))
        if now:
            self.grade(*self.downloads[-1])

    @rule(choice=st.integers(0, 20))
    def give_any_download(self, choice):
        self.grade(*self.downloads[choice % len(self.downloads)])

    @rule(who=people)
    def extend(self, who):
        self.extended.add(who)
        self.grade()

    @rule(choice=st.integers(0, 20), score=st.sampled_from([0, 7.5]))
    def override(self, choice, score):
        who, _ = [*self.given][choice % len(self.given)]
        self.term.override(f"{who},sigmoid,+3,")
        self.term.grade(ok=False)
        self.lines[who] = score
        self.term.override(*(f"{name},sigmoid,{points}," for name, points in self.lines.items()))
        self.grade()


def play(platform, examples):
    options = {"max_examples": examples, "stateful_step_count": 10, "phases": ["generate"]}
    options |= {"suppress_health_check": [*HealthCheck], "report_multiple_bugs": False}
    run_state_machine_as_test(seed(1)(lambda: RandomTerm(platform)), settings=settings(**options))


@pytest.mark.parametrize("examples", [2, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.parametrize("platform", ["Canvas", "Moodle", "Brightspace"])
def test_random_terms_end_as_the_model_says(platform, examples):
    play(platform, examples)


def last_given_counts(patch):
    add = store.Store.add

    def replacing(self, new):
        self.enrol(new).uploads = []
        return add(self, new)

    patch.setattr(store.Store, "add", replacing)


def a_students_part_of_the_name_counts(patch):
    def first_that_fits(self, nodes):
        found = [(p, [i for n in nodes if (i := layouts.matched(n, p))]) for p in layouts.LAYOUTS]
        return next((each for each in found if each[1]), ("", []))

    patch.setattr(layouts.Recogniser, "download_among", first_that_fits)


def times_take_the_offset_of_due(patch):
    in_zone = Course.in_zone
    patch.setattr(Course, "in_zone", lambda course, time, _: in_zone(course, time, course.due))


def a_worksheet_dates_every_upload(patch):
    record_times = results.record_times

    def forgetting(roster):
        for upload in (upload for owner in roster.owners for upload in owner.student.uploads):
            upload.time = None if upload.platform == "Moodle" else upload.time
        record_times(roster)

    patch.setattr(results, "record_times", forgetting)


def a_bonus_is_a_score(patch):
    patch.setattr(overrides, "problem_with", lambda line, lab: "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "platform"),
    [
        (last_given_counts, "Canvas"),
        (a_students_part_of_the_name_counts, "Canvas"),
        (times_take_the_offset_of_due, "Brightspace"),
        (a_worksheet_dates_every_upload, "Moodle"),
        (a_bonus_is_a_score, "Brightspace"),
    ],
)
def test_random_terms_find_a_fault_that_is_put_back(fault, platform, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError):
        play(platform, 100)
