#!/usr/bin/env python3
"""Write containers with their usual writers, repair them, and read them back with their usual readers.

Usage: containers.py PATH/TO/mojiscope, with the packages of requirements.txt installed. A check whose
program is missing is skipped, and named.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

# These libraries have no complete type annotations.
docx, id3, openpyxl, pptx, shapefile = map(
    import_module, ["docx", "mutagen.id3", "openpyxl", "pptx", "shapefile"]
)

MOJISCOPE = str(Path(sys.argv[1]).resolve())
# Model-written.
TEXTS = ["José García", "Встреча перенесена", "北京市朝阳区", "Grüße & <Küsse>\nbis später", "plain"]
TOWNS = ["Северный район", "Старый город", "Заречье", "Нижняя слобода"]
AUDIO = (b"\xff\xfb\x90\x00" + bytes(413)) * 8


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, env=environment, check=True).stdout


def expect(got: object, wanted: object) -> None:
    if got != wanted:
        sys.exit(f"wanted {wanted!r}\n   got {got!r}")


def garble(text: str) -> str:
    """UTF-8 read as windows-1252, with controls for its five holes."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def repair_zip(path: Path) -> list[str]:
    """Returns the names of the members that have changed."""
    run(MOJISCOPE, "fix", "--in-place", path)
    with zipfile.ZipFile(f"{path}.bak") as old, zipfile.ZipFile(path) as new:
        expect(new.namelist(), old.namelist())
        return [name for name in old.namelist() if old.read(name) != new.read(name)]


def write_workbook(path: Path) -> None:
    book = openpyxl.Workbook()
    for text in TEXTS:
        book.active.append([garble(text), 7, "007", "=B1*2"])
    book.save(path)


def write_document(path: Path) -> None:
    document = docx.Document()
    for text in TEXTS:
        document.add_paragraph(garble(text))
    # The two halves of é stand in two runs.
    paragraph = document.add_paragraph("un cafÃ")
    paragraph.add_run("© trÃ¨s noir").bold = True
    document.sections[0].header.paragraphs[0].text = garble(TEXTS[0])
    document.save(path)


def workbook(folder: Path) -> None:
    write_workbook(path := folder / "a.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet(garble("Städte"))
    for row in [garble("Größe")], [garble("Köln")], [garble("Zürich")]:
        sheet.append(row)
    sheet.add_table(openpyxl.worksheet.table.Table(displayName="Towns", ref="A1:A3"))
    sheet["C1"] = formula = f'=COUNTIF(A:A,"{garble("Köln")}")'
    book.save(path)
    expect([it for it in repair_zip(path) if "sheets/sheet" not in it and "Strings" not in it], [])
    first, second = openpyxl.load_workbook(path)
    expect([*first.values], [(text, 7, "007", "=B1*2") for text in TEXTS])
    # What a formula or a table depends on stays.
    expect([row[0] for row in second.values], [garble("Größe"), garble("Köln"), "Zürich"])
    expect((second.title, second["C1"].value), (garble("Städte"), formula))


def document(folder: Path) -> None:
    write_document(path := folder / "a.docx")
    expect(sorted(repair_zip(path)), ["word/document.xml", "word/header1.xml"])
    read = docx.Document(path)
    expect([it.text for it in read.paragraphs], [*TEXTS, "un café très noir"])
    expect([(it.text, it.bold) for it in read.paragraphs[-1].runs], [("un café", None), (" très noir", True)])
    expect(read.sections[0].header.paragraphs[0].text, TEXTS[0])


def slides(folder: Path) -> None:
    show = pptx.Presentation()
    slide = show.slides.add_slide(show.slide_layouts[0])
    slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = map(garble, TEXTS[:2])
    show.save(path := folder / "a.pptx")
    repair_zip(path)
    slide = pptx.Presentation(path).slides[0]
    expect([slide.shapes.title.text, slide.notes_slide.notes_text_frame.text], TEXTS[:2])


def libreoffice(folder: Path) -> None:
    """It writes each kind from another, and reads the repaired file back into that."""

    def convert(path: Path, extension: str) -> Path:
        profile, out = f"-env:UserInstallation={(folder / 'profile').as_uri()}", path.parent / extension
        run("soffice", profile, "--headless", "--convert-to", extension, "--outdir", out, path)
        return out / f"a.{extension}"

    write_workbook(folder / "a.xlsx")
    expect(repair_zip(path := convert(folder / "a.xlsx", "ods")), ["content.xml"])
    rows = openpyxl.load_workbook(convert(path, "xlsx")).active.values
    expect([*rows], [(text, 7, "007", "=B1*2") for text in TEXTS])
    write_document(folder / "a.docx")
    repair_zip(path := convert(folder / "a.docx", "odt"))
    expect([it.text for it in docx.Document(convert(path, "docx")).paragraphs], [*TEXTS, "un café très noir"])


def write_shapefile(folder: Path) -> Path:
    """Its `.cpg` is false, and its column too narrow for UTF-8."""
    with shapefile.Writer(folder / "a", encoding="cp866") as writer:
        writer.field("NAME", "C", 14)
        writer.field("PEOPLE", "N", 6)
        for number, town in enumerate(TOWNS):
            writer.point(number, number)
            writer.record(town, number)
    (folder / "a.cpg").write_text("1251")
    return folder / "a.dbf"


def table(folder: Path) -> None:
    run(MOJISCOPE, "convert", "--in-place", write_shapefile(folder))
    with shapefile.Reader(folder / "a") as reader:
        expect([[*it] for it in reader.records()], [[town, number] for number, town in enumerate(TOWNS)])


def gdal(folder: Path) -> None:
    (folder / "in.csv").write_text("\n".join(["name,x", *(f"{it},1" for it in TOWNS)]), encoding="utf-8")
    run("ogr2ogr", "-lco", "ENCODING=CP1251", "-lco", "RESIZE=YES", folder / "b.dbf", folder / "in.csv")
    for path in write_shapefile(folder), folder / "b.dbf":
        run(MOJISCOPE, "fix", "--in-place", path)
        lines = run("ogrinfo", "-al", "-q", path).decode().splitlines()
        expect([it.split(" = ")[1] for it in lines if "name (string)" in it.lower()], TOWNS)


def tags(folder: Path) -> None:
    picture = bytes(range(256))
    songs = [("gbk", "春天的故事", 3), ("cp932", "夜空のむこうへ", 4), ("cp1251", "Песня о дороге", 3)]
    for codec, title, version in songs:
        (path := folder / f"{codec}.mp3").write_bytes(AUDIO)
        tag, claimed = id3.ID3(), title.encode(codec).decode("latin1")
        tag.add(id3.TIT2(encoding=0, text=claimed))
        tag.add(id3.COMM(encoding=0, lang="eng", desc="note", text=claimed))
        tag.add(id3.APIC(encoding=0, mime="image/png", data=picture))
        tag.add(id3.PRIV(owner="player", data=picture))
        tag.save(path, v2_version=version, padding=lambda _: 0)
        run(MOJISCOPE, "fix", "--in-place", path)
        read = id3.ID3(path)
        expect([str(read["TIT2"]), str(read["COMM:note:eng"])], [title, title])
        expect([read.getall(it)[0].data for it in ("APIC", "PRIV")], [picture, picture])
        expect(path.read_bytes()[read.size :], AUDIO)
    old = AUDIO + b"TAG" + songs[2][1].encode("cp1251").ljust(30, b"\0") + b"Band".ljust(94, b"\0") + b"\x11"
    (path := folder / "v1.mp3").write_bytes(old)
    run(MOJISCOPE, "fix", "--in-place", path)
    read = id3.ID3(path, load_v1=False)
    expect([str(read[it]) for it in ("TIT2", "TPE1", "TCON")], [songs[2][1], "Band", "Rock"])
    expect(path.read_bytes()[read.size :], old)


def gzip(folder: Path) -> None:
    table = "".join(f"{number},{town}\n" for number, town in enumerate(TOWNS))
    (folder / "a.csv").write_bytes(table.encode("cp1251"))
    run("gzip", folder / "a.csv")
    run(MOJISCOPE, "fix", "--in-place", folder / "a.csv.gz")
    expect(run("zcat", folder / "a.csv.gz").decode(), table)


def tar(folder: Path) -> None:
    # The last name outgrows a header's 100 bytes in UTF-8.
    names = ["合同/租房合同.txt", "合同/" + "今天的会议记录和年度报告" * 3 + ".txt"]
    tree = folder / "tree"
    old = [tree / os.fsdecode(name.encode("gbk")) for name in names]
    old[0].parent.mkdir(parents=True)
    for path, name in zip(old, names, strict=True):
        path.write_text(name, encoding="utf-8")
    (tree / "soft").symlink_to(old[1].relative_to(tree))
    (tree / "hard").hardlink_to(old[0])
    for kind in "gnu", "pax":
        run("tar", f"--format={kind}", "--sort=name", "-czf", folder / "old.tgz", "-C", tree, ".")
        run(MOJISCOPE, "names", folder / "old.tgz", "-o", folder / "new.tgz")
        (out := folder / kind).mkdir()
        run("tar", "-xzf", folder / "new.tgz", "-C", out)
        read = [(out / name).read_text(encoding="utf-8") for name in [*names, "hard", "soft"]]
        expect(read, names * 2)


CHECKS: list[tuple[str, str | None, Callable[[Path], None]]] = [
    ("openpyxl", None, workbook),
    ("python-docx", None, document),
    ("python-pptx", None, slides),
    ("LibreOffice", "soffice", libreoffice),
    ("pyshp", None, table),
    ("GDAL", "ogrinfo", gdal),
    ("mutagen", None, tags),
    ("zcat", "zcat", gzip),
    ("GNU tar", "tar", tar),
]

for reader, program, check in CHECKS:
    if program and shutil.which(program) is None:
        print(f"skipped: reading back with {reader}, which is not installed")
        continue
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
    print(f"read back with {reader}")
