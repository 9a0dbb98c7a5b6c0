"""Find a platform's entry in its export."""

from collections import defaultdict

from ..checks.language import say
from ..lab.people import Directory
from .exports import Export, Person
from .names import Names, joined, words
from .student import Student


class Matcher:
    """The export's people, by number, by any id or name, and by group."""

    def __init__(self, export: Export | None, names: Names) -> None:
        self.platform, self.names = export.platform if export else "", names
        people = export.people if export else []
        self.by_number = {person.id: person for person in people if person.id}
        self.ids, self.everyone = Directory[Person](), Directory[Person]()
        self.by_group: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            self.ids.add(person, *person.ids)
            # Less the platform's own number, which another platform's could equal by chance.
            ids = [person.student_id, person.login, person.email, person.email.partition("@")[0]]
            self.everyone.add(person, person.name, *ids)
            for group in set(map(joined, person.groups)):
                self.by_group[group].append(person)

    def candidates(self, student: Student) -> list[Person]:
        """Return whom it could be from: by the platform's number, another id, or else the name."""
        identity = student.identity
        if student.platform == self.platform and self.by_number:
            person = self.by_number.get(identity["platform_id"])
            # On Moodle the number may be a group's, and then the participant is someone else.
            is_sure = person and (self.platform == "Canvas" or may_be_named(person, student.name))
            return [person] if person and is_sure else []
        for id in (identity.get("student_id", ""), identity.get("email", "")):
            if found := self.everyone.find(id):
                return found
        return self.names.found_in(student.name, self.everyone)

    def team_of(self, student: Student) -> list[Person] | list[str] | None:
        """Return a team's members, by name if there is no export. None if it is one person's."""
        named = student.identity["members"].split("; ") if "members" in student.identity else []
        # Any text in Brightspace's export might be a group's name, so the entry must be a team's.
        may_be_team = named or self.platform == "Moodle"
        people = self.by_group.get(joined(student.name), []) if may_be_team else []
        if named and not self.platform:
            return [name for name in named if name != student.name]
        if named and not people:
            student.flags["group"] = say(
                "The export does not say who is in this group, so only those who handed in get its "
                "mark. Export it with the groups, or list them in the course file."
            )
            found = [self.names.found_in(name, self.everyone) for name in named]
            people = [*dict.fromkeys(same[0] for same in found if len(same) == 1)]
        if student.platform == self.platform == "Canvas":
            name = joined(student.name)
            people = [
                p for p in self.candidates(student) if all(w not in name for w in words(p.name))
            ]
            if people := [person for person in people if person.name]:
                student.flags["group"] = say(
                    "Canvas names one member of this group, who gets its mark. After the import, "
                    "check that the others have it too, or list them in the course file."
                )
        if people:
            self.complete(student.identity, people, is_team=True)
        return people if people or named else None

    def complete(
        self, identity: dict[str, str], people: list[Person], is_team: bool = False
    ) -> None:
        """Add to the columns of grades.csv what only the export knows."""
        first = people[0]
        if is_team:
            identity["members"] = "; ".join(person.name or person.ids[0] for person in people)
        else:
            identity["name"] = first.name or identity.get("name", "")
            identity["student_id"] = identity.get("student_id") or first.student_id
            identity["email"] = identity.get("email") or first.email
            identity["username"] = first.login
        if self.platform == "Moodle":
            identity["Identifier"] = "; ".join(f"Participant {person.id}" for person in people)


def may_be_named(person: Person, name: str) -> bool:
    """True if Moodle could call them so: it drops apostrophes, and may hide all names."""
    found = [word in joined(name) for word in words(person.name)]
    return name == "Participant" or all(found) or (any(found) and not person.groups)
