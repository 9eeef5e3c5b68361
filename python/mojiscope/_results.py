"""What the functions return. The fields are keys of the commands' JSON."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Edit:
    """One change, as `mojiscope fix --edits` prints it. `edit["text"]` is `edit.text`."""

    offset: int
    """In bytes of the input; for a str, of its UTF-8."""
    length: int
    line: int
    column: int
    seen: str
    text: str
    """The replacement."""
    cause: str
    message: str
    chain: str | None
    """The mistakes behind mojibake, such as `UTF-8>GBK`."""
    encoding: str | None
    """The encoding of the bytes, if they were decoded."""
    field: str | None
    confidence: float
    lossy: bool
    guessed: bool
    applied: bool
    """False for a doubtful edit."""
    alternatives: list[str]
    held_back: str | None = None
    """Why it would break the structure of the text, and so is not applied."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


@dataclass(frozen=True)
class Explanation:
    """What `fix` returns, and how it came to that."""

    text: str
    edits: list[Edit]
    """In order, doubtful ones included."""
    encodings: list[str]
    """What the input was read as."""
    confidence: float
    """The chance that the least sure of those encodings is right."""
    changed: bool
    lossy: bool
    """Whether something is lost for good."""
    warnings: list[str]


@dataclass(frozen=True)
class Candidate:
    """One way to read the bytes."""

    encoding: str
    confidence: float


@dataclass(frozen=True)
class Part:
    """A run of lines or fields in one encoding, within a mixed input."""

    offset: int
    length: int
    line: int
    encoding: str


@dataclass(frozen=True)
class Detection:
    """The detector's answer. Each `encoding` is a name under which `bytes.decode` gives our text."""

    encoding: str | None
    """None for binary data."""
    name: str | None
    """The same encoding, as the `mojiscope` command names it."""
    confidence: float
    candidates: list[Candidate]
    mixed: bool
    """If so, no one codec reads all of the input, but `fix` does."""
    parts: list[Part]
    notes: list[str]
