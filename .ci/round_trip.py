#!/usr/bin/env python3
"""Repair files of each format, and read them back with the programs that they are meant for.

Usage: round_trip.py PATH/TO/mojiscope. A check whose program is missing is skipped, and named.
"""

import email
import email.policy
import gettext
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from programs import mariadb_server, postgresql_server, run

MOJISCOPE = str(Path(sys.argv[1]).resolve())
# Model-written.
TEXTS = [
    "L'été dernier, j'ai visité Besançon",
    'Встреча перенесена на "пятницу"',
    "请在周五之前提交报告 \\ 谢谢",
    "Schöne Grüße 😀",
    "plain",
]
BLOBS = [bytes(range(256)), "cafÃ©".encode(), b"caf\xe9", b"\xe4\xb8'\\", b""]
# Each has characters whose second byte is a backslash.
DOUBLE_BYTE_TEXTS = {"gbk": "请在周五之前提交报告，誠信為本", "cp932": "ソフトの表示を予定しています"}


def expect(got: object, wanted: object) -> None:
    if got != wanted:
        sys.exit(f"wanted {wanted!r}\n   got {got!r}")


def garble(text: str) -> str:
    """UTF-8 read as MySQL's latin1: windows-1252, with controls for its five holes."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def serialize(text: str) -> str:
    return f'a:1:{{s:5:"title";s:{len(text.encode())}:"{text}";}}'


def repaired(path: Path, contents: bytes) -> Path:
    path.write_bytes(contents)
    run(MOJISCOPE, "fix", "--in-place", path)
    return path


def mariadb(folder: Path) -> None:
    def rows(damage: Callable[[str], str]) -> list[list[bytes]]:
        # A serialized value may have been garbled before it was serialized, or afterwards.
        cells = ([damage(it), serialize(damage(it)), damage(serialize(it))] for it in TEXTS)
        return [[*map(str.encode, row), blob] for row, blob in zip(cells, BLOBS, strict=True)]

    values = ",".join("(" + ",".join(f"x'{it.hex()}'" for it in row) + ")" for row in rows(garble))
    with mariadb_server(folder) as client:
        script = f"""CREATE DATABASE old CHARACTER SET utf8mb4; CREATE DATABASE new; USE old;
            CREATE TABLE posts (title text, early text, late text, image blob);
            INSERT INTO posts VALUES {values};"""
        run("mariadb", *client, stdin=script.encode())
        dump = repaired(folder / "dump.sql", run("mariadb-dump", *client, "old"))
        run("mariadb", *client, "new", stdin=dump.read_bytes())
        query = "SELECT hex(title), hex(early), hex(late), hex(image) FROM posts"
        lines = run("mariadb", *client, "new", "-NBe", query).decode().splitlines()
        for charset, text in DOUBLE_BYTE_TEXTS.items():
            double_byte_dump(folder, client, charset, text)
        narrow_table(folder, client)
    expect([[*map(bytes.fromhex, line.split("\t"))] for line in lines], rows(str))


def double_byte_dump(folder: Path, client: list[str], charset: str, text: str) -> None:
    """Under these charsets the dumper leaves a backslash after a lead byte bare, in a BLOB too."""
    generator = random.Random(1)
    blobs = [*BLOBS, *(bytes(generator.choices(b"\\\\'\0n\x81\x95\xd5\xff", k=30)) for _ in range(200))]
    values = ",".join(f"('{text}',x'{blob.hex()}','{text}')" for blob in blobs)
    script = f"""DROP TABLE IF EXISTS t; CREATE TABLE t (a text, b blob, c text);
        INSERT INTO t VALUES {values};"""
    run("mariadb", *client, "old", stdin=script.encode())
    dump = run("mariadb-dump", *client, f"--default-character-set={charset}", "old", "t")
    run("mariadb", *client, "--binary-mode", "new", stdin=repaired(folder / "t.sql", dump).read_bytes())
    lines = run("mariadb", *client, "new", "-NBe", "SELECT a, hex(b), c FROM t").decode().splitlines()
    expect(lines, [f"{text}\t{blob.hex().upper()}\t{text}" for blob in blobs])


def narrow_table(folder: Path, client: list[str]) -> None:
    """A repair that a latin1 table would lose is held back, until the suggested ALTER has run."""
    script = f"""CREATE TABLE narrow (a text) CHARSET=latin1;
        INSERT INTO narrow VALUES (_latin1 x'{TEXTS[1].encode().hex()}');"""
    run("mariadb", *client, "old", stdin=script.encode())
    for wanted in garble(TEXTS[1]), TEXTS[1]:
        (dump := folder / "narrow.sql").write_bytes(run("mariadb-dump", *client, "old", "narrow"))
        fixed = subprocess.run([MOJISCOPE, "fix", dump], capture_output=True, check=True)
        run("mariadb", *client, "new", stdin=fixed.stdout)
        expect(run("mariadb", *client, "new", "-NBe", "SELECT a FROM narrow").decode(), wanted + "\n")
        run("mariadb", *client, "old", stdin=b"".join(re.findall(rb"ALTER .*utf8mb4", fixed.stderr)[:1]))


def postgresql(folder: Path) -> None:
    # A database's encoding, the dump's, what it holds, and what it must hold after the repair.
    garbled_russian = TEXTS[1].encode().decode("latin1")
    cases = [
        ("UTF8", "UTF8", [*map(garble, TEXTS)], TEXTS),
        ("WIN1251", "WIN1251", [TEXTS[1]], [TEXTS[1]]),
        ("UTF8", "SJIS", [DOUBLE_BYTE_TEXTS["cp932"]], [DOUBLE_BYTE_TEXTS["cp932"]]),
        ("LATIN1", "UTF8", [garbled_russian], [garbled_russian]),
    ]
    with postgresql_server(folder) as client:

        def psql(database: str, script: bytes) -> bytes:
            connection = f"dbname={database} client_encoding=UTF8"
            return run("psql", *client, "-XqAt", "-v", "ON_ERROR_STOP=1", connection, stdin=script)

        for encoding, dump_encoding, stored, wanted in cases:
            for style in [], ["--inserts"]:
                psql("postgres", f"CREATE DATABASE d TEMPLATE template0 ENCODING '{encoding}'".encode())
                values = ",".join(f"($${text}$$, '\\x{BLOBS[0].hex()}')" for text in stored)
                psql("d", f"CREATE TABLE t (a text, b bytea); INSERT INTO t VALUES {values}".encode())
                dump = run("pg_dump", *client, "--create", f"--encoding={dump_encoding}", *style, "d")
                psql("postgres", b"DROP DATABASE d;\n" + repaired(folder / "d.sql", dump).read_bytes())
                lines = psql("d", b"SELECT a, b FROM t").decode().splitlines()
                expect(lines, [f"{text}|\\x{BLOBS[0].hex()}" for text in wanted])
                psql("postgres", b"DROP DATABASE d")


def unzip(folder: Path) -> None:
    """An archive as Windows writes it: made on FAT, with legacy names that nothing marks."""
    names = ["资料/会议记录.txt", "资料/年度报告.txt"]
    stand_ins = [str(number) * len(name.encode("gbk")) for number, name in enumerate(names)]
    with zipfile.ZipFile(old := folder / "old.zip", "w") as archive:
        for stand_in in stand_ins:
            member = zipfile.ZipInfo(stand_in)
            member.create_system = 0
            archive.writestr(member, "x")
    for stand_in, name in zip(stand_ins, names, strict=True):
        old.write_bytes(old.read_bytes().replace(stand_in.encode(), name.encode("gbk")))
    run(MOJISCOPE, "names", old, "-o", folder / "new.zip")
    run("env", "LC_ALL=C.UTF-8", "unzip", "-q", folder / "new.zip", "-d", folder / "out")
    expect([(folder / "out" / name).read_text() for name in names], ["x", "x"])
    with zipfile.ZipFile(folder / "new.zip") as archive:
        expect(archive.namelist(), names)


def sqlite(folder: Path) -> None:
    values = ",".join(f"(CAST(x'{garble(it).encode().hex()}' AS text))" for it in TEXTS)
    script = f"CREATE TABLE t (a text); INSERT INTO t VALUES {values};\n.dump\n"
    dump = repaired(folder / "dump.sql", run("sqlite3", stdin=script.encode()))
    rows = run("sqlite3", "-bail", stdin=dump.read_bytes() + b"SELECT a FROM t;")
    expect(rows.decode().splitlines(), TEXTS)


def xml(folder: Path) -> None:
    page = f'<?xml version="1.0" encoding="windows-1251"?><a>&lt;b&gt; {TEXTS[1]}</a>'
    path = repaired(folder / "a.xml", page.encode("cp1251"))
    expect(run("xmllint", "--xpath", "string(/a)", path).decode().strip(), f"<b> {TEXTS[1]}")
    page = f"<a b='{garble(TEXTS[2])}'/>"
    path = repaired(folder / "b.xml", page.encode("ascii", "xmlcharrefreplace"))
    expect(run("xmllint", "--xpath", "string(/a/@b)", path).decode().strip(), TEXTS[2])


def catalog(folder: Path) -> None:
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=KOI8-R\\n"\n\n'
    entry = f'msgid "moved"\nmsgstr {json.dumps(TEXTS[1], ensure_ascii=False)}\n'
    path = repaired(folder / "a.po", (header + entry).encode("koi8-r"))
    run("msgfmt", path, "-o", folder / "a.mo")
    with (folder / "a.mo").open("rb") as compiled:
        expect(gettext.GNUTranslations(compiled).gettext("moved"), TEXTS[1])


def python(folder: Path) -> None:
    export = repaired(folder / "a.json", json.dumps([*map(garble, TEXTS)]).encode())
    expect(json.loads(export.read_bytes()), TEXTS)
    source = f"# coding: gbk\nprint(ascii({TEXTS[2]!r}))\n"
    script = repaired(folder / "a.py", source.encode("gbk"))
    expect(run(sys.executable, script).decode().strip(), ascii(TEXTS[2]))
    for encoding, text in (
        ("shift_jis", "①番"),
        ("euc-kr", "똠방"),
        ("windows-874", "ไทย €"),
        ("big5", "中文"),
    ):
        script.write_text(f"print(ascii({text!r}))\n", encoding="utf-8")
        run(MOJISCOPE, "convert", "--in-place", "-f", "utf-8", "-t", encoding, script)
        expect(run(sys.executable, script).decode().strip(), ascii(text))
    message = email.message.EmailMessage()
    message["From"], message["Subject"] = "a@example.org", garble(TEXTS[0])
    message.set_content(garble(TEXTS[2]), cte="base64")
    message.add_attachment(BLOBS[0], maintype="image", subtype="png")
    mail = repaired(folder / "a.eml", bytes(message)).read_bytes()
    read = email.message_from_bytes(mail, policy=email.policy.default)
    parts = [part.get_content() for part in read.iter_parts()]
    expect([read["Subject"], *parts], [TEXTS[0], TEXTS[2] + "\n", BLOBS[0]])


def patch(folder: Path) -> None:
    files = {"a b.txt": garble(TEXTS[0]).encode(), "b.txt": f"{TEXTS[1]}\r\n".encode("cp1251")}
    for name, contents in files.items():
        (folder / name).write_bytes(contents)
    diff = subprocess.run([MOJISCOPE, "fix", "--diff", "."], cwd=folder, stdout=subprocess.PIPE, check=True)
    run("git", "-C", folder, "apply", "--whitespace=nowarn", stdin=diff.stdout)
    expect([(folder / name).read_bytes().decode() for name in files], [TEXTS[0], f"{TEXTS[1]}\r\n"])


CHECKS: dict[str, Callable[[Path], None]] = {
    "mariadbd": mariadb,
    "initdb": postgresql,
    "unzip": unzip,
    "sqlite3": sqlite,
    "xmllint": xml,
    "msgfmt": catalog,
    "python3": python,
    "git": patch,
}

for program, check in CHECKS.items():
    if shutil.which(program) is None:
        print(f"skipped: reading back with {program}, which is not installed")
        continue
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
    print(f"read back with {program}")
