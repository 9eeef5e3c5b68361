#!/usr/bin/env python3
"""Run what `fix --code` prints, in each language, and compare the result with the original text.

Usage: printed_code.py PATH/TO/mojiscope. A language whose program is missing is skipped, and named.

Each language must undo the usual chains. For every other code page it may refuse, but code that it
prints must be right for all of the page's bytes, in both directions, but for those that it says it fails on.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from programs import mariadb_server, postgresql_server, run

MOJISCOPE = str(Path(sys.argv[1]).resolve())
# Model-written. In UTF-8, each has bytes that its code page leaves unassigned or that libraries lack.
USUAL = [
    ("UTF-8>windows-1252", "Álvaro dijo “sí” a Ídolo, 北京 😍"),
    ("UTF-8>windows-1252>UTF-8>windows-1252", "Álvaro dijo “sí”"),
    ("UTF-8>ISO-8859-1", "it’s 20 € für Ärzte"),
    ("UTF-8>windows-1251", "Иван Иванович"),
    ("UTF-8>windows-1250", "Łódź, Ĉu ăsta"),
    ("UTF-8>macintosh", "Größe, café"),
    ("UTF-8>GBK", "保存开"),
    ("GBK>windows-1252", "中文编码，丂"),
    ("Shift_JIS>windows-1252", "会議は、東京で①開きます。"),
    ("EUC-KR>ISO-8859-1", "회의 자료"),
    ("Big5>ISO-8859-1", "會議記錄"),
    ("windows-1251>windows-1252", "Привет, мир"),
    ("KOI8-R>windows-1251", "Привет, мир"),
    ("IBM866>windows-1251", "Шумный город"),
]


class Case(NamedTuple):
    chain: str
    seen: str
    original: str
    is_required: bool


def convert(data: bytes, source: str, target: str) -> bytes:
    return run(MOJISCOPE, "convert", "-cs", "-f", source, "-t", target, stdin=data)


def garbled(chain: str, text: str) -> str:
    names = chain.split(">")
    for written, read in zip(names[::2], names[1::2], strict=True):
        text = convert(convert(text.encode(), "UTF-8", written), read, "UTF-8").decode()
    return text


def all_cases() -> list[Case]:
    cases = [Case(chain, garbled(chain, text), text, True) for chain, text in USUAL]
    listed = [json.loads(line)["name"] for line in run(MOJISCOPE, "list", "--json").splitlines()]
    starts = ("windows-", "ISO-8859-", "KOI8-", "IBM4", "IBM7", "IBM8", "IBM0", "mac", "x-mac", "TIS", "KZ")
    for page in (name for name in listed if name.startswith(starts) and name != "ISO-8859-1"):
        if convert(b"Az", page, "UTF-8") != b"Az":
            continue
        text = convert(bytes(range(0x80, 0x100)), page, "UTF-8").decode()
        # Every language has KOI8-R, and it has every byte.
        cases.append(Case(f"KOI8-R>{page}", text, garbled(f"{page}>KOI8-R", text), False))
        # Sound text has no controls, and after a letter no mark can join another.
        text = " ".join(character for character in text if not "\x80" <= character < "\xa0")
        cases.append(Case(f"{page}>ISO-8859-1", garbled(f"{page}>ISO-8859-1", text), text, False))
    return cases


Jobs = list[tuple[str, str]]
"""Each is some code, and the text to run it on. A runner gives each result as UTF-8 in hex."""


def hexed(text: str) -> str:
    return text.encode().hex()


def python(jobs: Jobs, _: Path) -> list[str]:
    def result(code: str, seen: str) -> str:
        try:
            return hexed(eval(code, {"s": seen}))
        except UnicodeError:
            return ""

    return [result(*job) for job in jobs]


def js(jobs: Jobs, _: Path) -> list[str]:
    line = "try {{ const s = {}; console.log(Buffer.from({}).toString('hex')) }} catch {{ console.log() }}\n"
    script = "".join(line.format(json.dumps(seen), code) for code, seen in jobs)
    return run("node", stdin=script.encode()).decode().splitlines()


def java(jobs: Jobs, folder: Path) -> list[str]:
    calls = "".join(f"show({json.dumps(seen)}, s -> {code});\n" for code, seen in jobs)
    (source := folder / "Main.java").write_text(f"""class Main {{
        static void show(String seen, java.util.function.UnaryOperator<String> undo) throws Exception {{
            try {{
                for (byte b : undo.apply(seen).getBytes("UTF-8")) System.out.printf("%02x", b);
            }} catch (IllegalArgumentException unknownCharset) {{}}
            System.out.println();
        }}
        public static void main(String[] args) throws Exception {{ {calls} }}
    }}""")
    return run("java", source).decode().splitlines()


def lenient(*command: str | Path, stdin: bytes) -> bytes:
    """The output, which is cut short if the command fails."""
    return subprocess.run(command, input=stdin, capture_output=True, check=False).stdout


def mysql(jobs: Jobs, folder: Path) -> list[str]:
    query = "SELECT lower(hex(\n{}\n)) FROM (SELECT _utf8mb4 x'{}' AS s) AS t"
    with mariadb_server(folder) as client:
        queries = (query.format(code, hexed(seen)).encode() for code, seen in jobs)
        return [lenient("mariadb", *client, "-NB", stdin=it).decode().strip() for it in queries]


def postgresql(jobs: Jobs, folder: Path) -> list[str]:
    query = "SELECT encode(convert_to(\n{}\n, 'UTF8'), 'hex') FROM convert_from('\\x{}', 'UTF8') AS s;\n\\echo ,\n"
    script = "".join(query.format(code, hexed(seen)) for code, seen in jobs)
    with postgresql_server(folder) as client:
        output = lenient("psql", *client, "-XqAt", "postgres", stdin=script.encode())
    return [result.strip() for result in output.decode().split(",")[:-1]]


def shell(jobs: Jobs, _: Path) -> list[str]:
    return [lenient("sh", "-c", code, stdin=seen.encode()).hex() for code, seen in jobs]


RUNNERS: list[tuple[str, Callable[[Jobs, Path], list[str]]]] = [
    ("python3", python),
    ("node", js),
    ("java", java),
    ("mariadbd", mysql),
    ("initdb", postgresql),
    ("perl", shell),
]


def without_gaps(case: Case, remark: str) -> Case:
    """A code page's case, less the characters on which the code is said to fail."""
    gaps = {chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", remark)}
    if case.is_required or not gaps:
        return case
    pairs = [pair for pair in zip(case.seen, case.original, strict=True) if not gaps.intersection(pair)]
    return case._replace(seen="".join(it[0] for it in pairs), original="".join(it[1] for it in pairs))


def failures(runner: Callable[[Jobs, Path], list[str]], cases: list[Case]) -> list[str]:
    language, found, printed = runner.__name__, [], []
    for case in cases:
        command = [MOJISCOPE, "fix", "--code", language, "--chain", case.chain]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode == 0:
            printed.append((without_gaps(case, done.stderr.decode()), done.stdout.decode().strip()))
        elif case.is_required or b"no code can be exact" not in done.stderr:
            found.append(f"{language} has no code for {case.chain}")
    with tempfile.TemporaryDirectory() as folder:
        results = runner([(code, case.seen) for case, code in printed], Path(folder))
    for (case, _), result in zip(printed, results, strict=True):
        if result != hexed(case.original):
            lost = "".join(sorted(set(case.original) - set(bytes.fromhex(result).decode(errors="replace"))))
            found.append(f"{language} fails on {case.chain}: it loses {lost[:12]!a}")
    print(f"ran {len(printed)} of {len(cases)} chains in {language}, and {len(found)} failed")
    return found


def main() -> None:
    cases, found = all_cases(), []
    for program, runner in RUNNERS:
        if shutil.which(program) is None:
            print(f"skipped: the code for {runner.__name__}, as {program} is not installed")
        else:
            found += failures(runner, cases)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
