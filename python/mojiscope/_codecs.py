"""The name of an encoding among Python's codecs, and codecs of our own for where those differ."""

from __future__ import annotations

import codecs
from typing import Any

from . import _native

_PREFIX = "mojiscope-"
# In these, a line feed is no place to cut: it is another byte, or the state goes on past it.
_READ_WHOLE = ("utf", "ucs", "iso_2022", "hz", "cp502", "ibm")

# Where Python lacks our name, or means a narrower table by it. The likeliest codec comes first.
_CODECS = {
    "GBK": ("gbk", "gb18030"),
    "Big5": ("cp950", "big5hkscs"),
    "Shift_JIS": ("cp932",),
    "EUC-JP": ("euc_jp", "euc_jis_2004"),
    "ISO-2022-JP": ("iso2022_jp", "iso2022_jp_ext"),
    "EUC-KR": ("cp949",),
    "ISO-8859-8-I": ("iso8859-8",),
    "windows-874": ("cp874",),
    "IBM00858": ("cp858",),
    "x-mac-ce": ("mac-latin2",),
    "x-mac-icelandic": ("mac-iceland",),
}
# The codecs that use up a BOM, where ours for one byte order would leave it in the text.
_AFTER_BOM = {
    "UTF-8": "utf-8-sig",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
    "UTF-32LE": "utf-32",
    "UTF-32BE": "utf-32",
}


def codec_for(name: str, data: bytes, has_bom: bool) -> str:
    """The codec that reads `data` as the encoding `name` does: one of Python's if any does, else ours."""
    if has_bom and name in _AFTER_BOM:
        return _AFTER_BOM[name]
    spellings = (name, name.replace("IBM", "cp"), name.removeprefix("x-"))
    known = [codec for spelling in _CODECS.get(name, spellings) if (codec := _look_up(spelling))]
    if known and name.startswith(("UTF-", "US-ASCII")):
        return known[0]
    text, invalid = _native.decode(name, data)
    if invalid and known:
        # No codec reads these bytes without an error handler.
        return known[0]
    return next((codec for codec in known if _reads(codec, data, text)), _PREFIX + name.lower())


def _look_up(name: str) -> str | None:
    try:
        return codecs.lookup(name).name
    except LookupError:
        return None


def _reads(codec: str, data: bytes, text: str) -> bool:
    try:
        return data.decode(codec) == text
    except UnicodeDecodeError:
        return False


def _decode(name: str, data: bytes, errors: str) -> str:
    text, invalid = _native.decode(name, data)
    if not invalid:
        return text
    handle, parts, done = codecs.lookup_error(errors), [], 0
    for start, end in invalid:
        stand_in = handle(UnicodeDecodeError(_PREFIX + name, data, start, end, "invalid sequence"))[0]
        parts += [_native.decode(name, data[done:start])[0], str(stand_in)]
        done = end
    return "".join([*parts, _native.decode(name, data[done:])[0]])


def _encode(name: str, text: str, errors: str) -> bytes:
    data, lacking = _native.encode(name, text)
    if lacking is None:
        return data
    handle, characters = codecs.lookup_error(errors), list(text)
    lacked = {character for character in set(text) if _native.encode(name, character)[1]}
    for at, character in enumerate(text):
        if character in lacked:
            error = UnicodeEncodeError(_PREFIX + name, text, at, at + 1, "no such character")
            characters[at] = str(handle(error)[0])
    return _encode(name, "".join(characters), "strict")


def _search(spelling: str) -> codecs.CodecInfo | None:
    """Python asks with a name in lower case, and with underscores for its hyphens."""
    prefix, _, name = spelling.replace("-", "_").partition("_")
    if f"{prefix}-" != _PREFIX:
        return None
    try:
        _native.decode(name, b"")
    except ValueError:
        return None

    class Decoder(codecs.BufferedIncrementalDecoder):
        def _buffer_decode(self, data: Any, errors: str, final: bool) -> tuple[str, int]:
            end = len(data) if final else 0 if name.startswith(_READ_WHOLE) else data.rfind(b"\n") + 1
            return _decode(name, data[:end], errors), end

    class Encoder(codecs.IncrementalEncoder):
        def encode(self, text: str, final: bool = False) -> bytes:
            return _encode(name, text, self.errors)

    def encode(text: str, errors: str = "strict", /) -> tuple[bytes, int]:
        return _encode(name, text, errors), len(text)

    def decode(data: Any, errors: str = "strict", /) -> tuple[str, int]:
        return _decode(name, bytes(data), errors), len(data)

    return codecs.CodecInfo(
        encode, decode, incrementalencoder=Encoder, incrementaldecoder=Decoder, name=_PREFIX + name
    )


codecs.register(_search)
