"""Repair mojibake and detect encodings.

>>> fix("cafÃ©")
'café'

An argument of the wrong type raises TypeError. An unknown name, binary data or a lone surrogate
raises ValueError. The work is done without the GIL.
"""

from __future__ import annotations

import contextlib
import io
import json
import math
import os
import tempfile
from collections.abc import Iterable
from typing import Any, TextIO, TypeVar

from . import _native
from ._codecs import codec_for
from ._results import Candidate, Detection, Edit, Explanation, Part

# Without `open`, which would hide the built-in one after `from mojiscope import *`.
__all__ = ["Candidate", "Detection", "Edit", "Explanation", "Part", "detect", "explain", "fix", "fix_all"]
__version__ = _native.VERSION

_Value = TypeVar("_Value", bound="str | float | None")


def fix(
    text: str | bytes | bytearray | memoryview,
    *,
    guess: bool = False,
    min_confidence: float | None = None,
    encoding: str | None = None,
    format: str | None = None,
    language: str | None = None,
    also: Iterable[str] = (),
    fields: Iterable[str] = (),
) -> str:
    """Undo mojibake, and leave the rest as it is. Bytes are decoded first.

    guess: write the likeliest character, and not U+FFFD, where one is partly lost.
    min_confidence: apply the edits that are at least this sure, instead of 0.7.
    encoding: the encoding of bytes, instead of detecting it.
    format: such as "csv" or "json", instead of detecting it; "text" is none.
    language: the language that bytes are probably in, such as "ru".
    also: clean-ups of sound text: "nfc", "ligatures", "width", "entities", "controls", "invisible", "pdf".
    fields: the only columns or JSON paths to repair and clean.

    >>> fix("\\ufb01anc&eacute;", also=["ligatures", "entities"])
    'fiancé'
    """
    is_given = guess or also or fields or min_confidence is not None
    if type(text) is str and not is_given and encoding is format is language is None:
        return _native.fix_str(text)
    fixer = _native.Fixer(guess, min_confidence, encoding, format, language, _kinds(also), _names(fields))
    return fixer.fix(_input(text))


def explain(
    text: str | bytes | bytearray | memoryview,
    *,
    guess: bool = False,
    min_confidence: float | None = None,
    encoding: str | None = None,
    format: str | None = None,
    language: str | None = None,
    also: Iterable[str] = (),
    fields: Iterable[str] = (),
) -> Explanation:
    """What `fix` returns for the same arguments, with each edit.

    >>> explain("cafÃ©").edits[0].message
    'UTF-8 read as windows-1252'
    """
    fixer = _native.Fixer(guess, min_confidence, encoding, format, language, _kinds(also), _names(fields))
    report = json.loads(fixer.explain(_input(text)))
    return Explanation(**{**report, "edits": [Edit(**edit) for edit in report["edits"]]})


def fix_all(
    values: Iterable[_Value],
    *,
    guess: bool = False,
    min_confidence: float | None = None,
    also: Iterable[str] = (),
) -> list[_Value]:
    """Repair values that belong together, such as a column. They are evidence for each other.

    None stays None, and NaN, which pandas has for a missing value, stays NaN.

    >>> fix_all(["JosÃ©", None, "Zoë"])
    ['José', None, 'Zoë']
    """
    if isinstance(values, (str, bytes)):
        raise TypeError("fix_all takes a list of str; for one text, use fix")
    column: list[Any] = list(values)
    texts = [value if isinstance(value, str) else _for_missing(value) for value in column]
    fixer = _native.Fixer(guess, min_confidence, None, None, None, _kinds(also), [])
    for index, text in fixer.fix_values(texts):
        column[index] = text
    return column


def open(
    path: str | bytes | os.PathLike[str] | os.PathLike[bytes],
    *,
    guess: bool = False,
    min_confidence: float | None = None,
    encoding: str | None = None,
    format: str | None = None,
    language: str | None = None,
    also: Iterable[str] = (),
    fields: Iterable[str] = (),
) -> TextIO:
    """A text stream of what `mojiscope fix` prints for a file. The options are those of `fix`.

    The file is repaired at once into a temporary one, so memory stays flat and the stream can seek.
    Line ends and a BOM stay. The binary values of a dump come as with errors="surrogateescape".
    """
    fixer = _native.Fixer(guess, min_confidence, encoding, format, language, _kinds(also), _names(fields))
    # Its error names the file, as that of the built-in `open` does.
    os.stat(path)
    with contextlib.ExitStack() as on_error:
        repaired = on_error.enter_context(tempfile.TemporaryFile())
        fixer.fix_file(os.fsdecode(path), repaired)
        repaired.seek(0)
        on_error.pop_all()
    return io.TextIOWrapper(repaired, encoding="utf-8", errors="surrogateescape", newline="")


def detect(
    data: bytes | bytearray | memoryview, *, language: str | None = None, among: Iterable[str] = ()
) -> Detection:
    """Rank the encodings that `data` may be in.

    language: the language that the text is probably in, such as "ru" or "zh-TW".
    among: the only encodings to consider besides UTF-8, the likeliest first.

    >>> detect("编号,城市".encode("gbk")).encoding
    'gbk'
    """
    content = _input(data)
    if isinstance(content, str):
        raise TypeError("detect takes bytes; a str is decoded already")
    report = json.loads(_native.detect(content, language, _names(among)))

    def with_codec(row: dict[str, Any]) -> dict[str, Any]:
        return {**row, "encoding": codec_for(row["encoding"], content, report["basis"] == "bom")}

    return Detection(
        encoding=report["encoding"] and with_codec(report)["encoding"],
        name=report["encoding"],
        confidence=report["confidence"],
        candidates=[Candidate(**with_codec(row)) for row in report["candidates"]],
        mixed=report["mixed"],
        parts=[_part(row, content) for row in report["ranges"]],
        notes=[note["message"] for note in report["notes"]],
    )


def _part(row: dict[str, Any], content: bytes) -> Part:
    own = content[row["offset"] : row["offset"] + row["length"]]
    return Part(**{**row, "encoding": codec_for(row["encoding"], own, has_bom=False)})


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _kinds(also: Iterable[str]) -> list[str]:
    """As on the command line, one string may list several."""
    return [kind for kinds in _names(also) for kind in kinds.split(",")]


def _input(value: object) -> str | bytes:
    if isinstance(value, (str, bytes)):
        return value
    if isinstance(value, (bytearray, memoryview)):
        return bytes(value)
    raise TypeError(f"expected str or bytes, not {type(value).__name__}")


def _for_missing(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    raise TypeError(f"fix_all takes str and None, not {type(value).__name__}")
