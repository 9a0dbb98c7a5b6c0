"""What a lab's author imports. docs/author.md shows each name at work."""

from .checks.declaring import agrees, holds, instance, prints, quiz, unpack
from .checks.model import Inputs, Instance, Part, Question

__all__ = [
    "Inputs",
    "Instance",
    "Part",
    "Question",
    "agrees",
    "holds",
    "instance",
    "prints",
    "quiz",
    "unpack",
]
