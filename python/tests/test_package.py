"""The installed wheel. The texts are model-written."""

import dataclasses
import doctest
import json
import math
import shutil
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from typing import Any

import pytest

import mojiscope

RUSSIAN = "Поезд уходит через пять минут."


def run(*args: str, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    command = shutil.which("mojiscope", path=sysconfig.get_path("scripts"))
    assert command, "the wheel carries the command"
    return subprocess.run([command, *args], input=stdin, capture_output=True, check=False)


def test_the_examples_are_true() -> None:
    readme = str(Path(__file__).parents[1] / "README.md")
    for result in doctest.testmod(mojiscope), doctest.testfile(readme, False, encoding="utf-8"):
        assert result.attempted > 0
        assert result.failed == 0


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_bytes_are_decoded_first(kind: Any) -> None:
    assert mojiscope.fix(kind(RUSSIAN.encode("koi8-r"))) == RUSSIAN
    assert mojiscope.fix(kind("cafÃ©".encode())) == "café"


@pytest.mark.parametrize("text", ["", "plain", "a ?? b", "“ATÉ AMANHÃ”", "\0\1", "\ufeffbom\r\n", RUSSIAN])
def test_sound_text_stays(text: str) -> None:
    assert mojiscope.fix(text) == text
    assert mojiscope.fix_all([text]) == [text]


def test_nothing_is_guessed_unless_asked() -> None:
    assert mojiscope.fix("鏂囦欢涓嶅瓨鍦?") == "文件不存\ufffd"
    assert mojiscope.fix("鏂囦欢涓嶅瓨鍦?", guess=True) == "文件不存在"


def test_values_are_evidence_for_each_other() -> None:
    column = ["Győr", "A következő vonat hétfőn érkezik", "Először a főnök műszerét kérjük"]
    garbled = [value.encode("cp1250").decode("cp1252") for value in column]
    assert mojiscope.fix(garbled[0]) == garbled[0]
    assert mojiscope.fix_all(iter(garbled)) == column


def test_missing_values_stay() -> None:
    assert mojiscope.fix_all([None, "JosÃ©", math.nan, ""]) == [None, "José", math.nan, ""]


def test_edits_are_those_of_the_command() -> None:
    data = "naïve\ncafÃ©\n".encode() + "déjà vu à Besançon\n".encode("cp1252")
    printed = [json.loads(line) for line in run("fix", "--edits", stdin=data).stdout.splitlines()]
    edits = mojiscope.explain(data).edits
    assert [{"path": "-", **dataclasses.asdict(edit)} for edit in edits] == [
        {"held_back": None, **it} for it in printed
    ]
    assert edits[0]["text"] == edits[0].text == "é"


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("ascii", "plain"),
        ("utf-8-sig", RUSSIAN),
        ("utf-16", RUSSIAN),
        ("utf-16-be", RUSSIAN),
        ("utf-32", RUSSIAN),
        ("cp866", RUSSIAN),
        ("mac-cyrillic", "Я знаю, что Поезд уходит через пять минут."),
        ("cp932", "会議は①東京と②大阪で開きます。髙橋さんも来ます。"),
        ("cp949", "똠방각하는 오래된 드라마의 제목입니다."),
        ("gb18030", "请在周五之前提交报告，谢谢大家 😀"),
        ("cp950", "請在週五之前提交報告，放在資料夾裏。"),
        ("cp874", "กรุณาส่งรายงานภายในวันศุกร์…"),
        ("cp1252", "Prix : 20 € pour l’été, déjà réglé"),
        ("cp737", "Το τρένο φεύγει σε πέντε λεπτά."),
    ],
)
def test_python_decodes_by_the_detected_name(codec: str, text: str) -> None:
    data = text.encode(codec)
    encoding = mojiscope.detect(data).encoding
    assert encoding is not None
    assert data.decode(encoding) == text


def test_a_codec_of_ours_stands_in_where_pythons_differ(tmp_path: Path) -> None:
    lines = ["这本书的价格是二十", "，请在周五之前付款\n"]
    data, text = b"\x80".join(line.encode("gbk") for line in lines) * 900, "€".join(lines) * 900
    encoding = mojiscope.detect(data).encoding
    assert encoding is not None
    assert data.decode(encoding) == text
    (path := tmp_path / "a.txt").write_bytes(data)
    with path.open(encoding=encoding) as file:
        assert "".join(file) == text
    assert text.encode("mojiscope-gbk") == data
    assert b"a\xffb".decode("mojiscope-gbk", "backslashreplace") == r"a\xffb"
    assert "a😀".encode("mojiscope-gbk", "replace") == b"a?"
    with pytest.raises(UnicodeDecodeError):
        b"a\xff".decode("mojiscope-gbk")


def test_clean_ups_are_made_only_on_request() -> None:
    text = "\ufb01anc&eacute; JosÃ©"
    assert mojiscope.fix(text) == "\ufb01anc&eacute; José"
    assert mojiscope.fix(text, also="ligatures, entities") == "fiancé José"
    assert mojiscope.fix_all([text, None, "a&amp;b"], also=["entities"]) == ["\ufb01ancé José", None, "a&b"]
    assert [edit.cause for edit in mojiscope.explain(text, also=["ligatures"]).edits] == [
        "ligatures",
        "mojibake",
    ]
    assert (
        mojiscope.fix('{"a": "&lt;", "b": "&lt;"}', also=["entities"], fields="b")
        == '{"a": "&lt;", "b": "<"}'
    )


def test_an_edit_that_is_held_back_says_why() -> None:
    edit = mojiscope.explain('{"Café fermé": 1, "CafÃ© fermÃ©": 2}').edits[0]
    assert (edit.applied, edit.held_back) == (False, "two keys would become one")


def test_open_gives_what_fix_prints(tmp_path: Path) -> None:
    (path := tmp_path / "a.csv").write_bytes(f"id,text\r\n1,{RUSSIAN}\r\n".encode("koi8-r"))
    with mojiscope.open(path) as file:
        assert file.read() == run("fix", str(path)).stdout.decode() == f"id,text\r\n1,{RUSSIAN}\r\n"
    with pytest.raises(FileNotFoundError, match="none.csv"):
        mojiscope.open(tmp_path / "none.csv")


def test_the_recipes_for_data_frames_are_true(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for module in "pandas", "polars":
        pytest.importorskip(module)
    root = Path(__file__).parents[2]
    shutil.copy(root / "assets/samples/orders-gbk.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(root / "docs/recipes.md"), False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


def test_binary_data_has_no_encoding() -> None:
    program = b"\x7fELF\x02\x01\x01" + bytes(9)
    assert mojiscope.detect(program).encoding is None
    with pytest.raises(ValueError, match="binary"):
        mojiscope.fix(program)


@pytest.mark.parametrize(
    ("function", "argument", "options", "error"),
    [
        (mojiscope.fix, None, {}, TypeError),
        (mojiscope.fix, "a\ud800", {}, UnicodeEncodeError),
        (mojiscope.fix, b"a", {"encoding": "no such"}, ValueError),
        (mojiscope.fix, "a", {"format": "no such"}, ValueError),
        (mojiscope.fix, "a", {"also": ["no such"]}, ValueError),
        (mojiscope.explain, "a", {"min_confidence": 70}, ValueError),
        (mojiscope.fix_all, "one text", {}, TypeError),
        (mojiscope.fix_all, ["a", 1], {}, TypeError),
        (mojiscope.fix_all, ["a\udce9"], {}, UnicodeEncodeError),
        (mojiscope.detect, "decoded", {}, TypeError),
        (mojiscope.detect, b"a", {"language": "no such"}, ValueError),
    ],
)
def test_bad_arguments_raise(function: Any, argument: Any, options: Any, error: type[Exception]) -> None:
    with pytest.raises(error):
        function(argument, **options)


def test_other_threads_run_meanwhile() -> None:
    text = (RUSSIAN.encode().decode("latin-1") + "\n") * 50_000
    started = threading.Event()

    def work() -> None:
        started.set()
        mojiscope.fix(text)

    interval = sys.getswitchinterval()
    # So long that the worker gives up the GIL only of its own accord.
    sys.setswitchinterval(600)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        started.wait()
        assert worker.is_alive()
        worker.join()
    finally:
        sys.setswitchinterval(interval)


def test_the_command_works() -> None:
    assert run("convert", "-f", "cp1251", stdin=RUSSIAN.encode("cp1251")).stdout == RUSSIAN.encode()
    assert run("check", "-q", stdin=b"caf\xe9").returncode == 1
    assert run("--version").stdout.split() == [b"mojiscope", mojiscope.__version__.encode()]
