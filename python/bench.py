"""Races the installed package with plsfix, on translated strings.

Usage: bench.py. It needs plsfix, and GLib's and GTK 2's translations.
"""

import gettext
import importlib
import random
import time
from collections.abc import Callable

import mojiscope

LOCALES = "/usr/share/locale"
ROWS = 100_000


def strings(language: str) -> list[str]:
    catalogs = (vars(gettext.translation(it, LOCALES, [language]))["_catalog"] for it in ("glib20", "gtk20"))
    return [text for catalog in catalogs for text in catalog.values() if "\n" not in text]


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def garbled(text: str) -> str:
    return text.encode().decode("latin-1")


def race(job: str, ours: Callable[[list[str]], object], values: list[str]) -> None:
    """Prints the ratio of the best times of three."""
    fix_text = importlib.import_module("plsfix").fix_text
    times = [(seconds(lambda: ours(values)), seconds(lambda: [*map(fix_text, values)])) for _ in range(3)]
    print(f"| {job} | {min(peer for _, peer in times) / min(own for own, _ in times):.2f} |")


def one_by_one(values: list[str]) -> list[str]:
    return [*map(mojiscope.fix, values)]


def main() -> None:
    random.seed(1)
    languages = [strings(language) for language in ("de", "fr", "ru", "ja", "zh_CN")]
    lines = [" ".join(random.choices(random.choice(languages), k=2)) for _ in range(ROWS)]
    documents = ["\n".join(random.choices(random.choice(languages), k=50)) for _ in range(ROWS // 50)]
    race("`fix`, a sound line", one_by_one, lines)
    race("`fix`, a garbled line", one_by_one, [garbled(line) for line in lines[: ROWS // 10]])
    race("`fix`, a document of 50 lines", one_by_one, documents)
    column = [garbled(line) if row % 10 == 0 else line for row, line in enumerate(lines)]
    race("`fix_all`, 100,000 lines, one in ten garbled", mojiscope.fix_all, column)


if __name__ == "__main__":
    main()
