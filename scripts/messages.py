"""Finds every sentence that a user can read. `python -m scripts.messages` brings locales/zh.po up to date with them."""

import ast
from pathlib import Path

import polib

from datasets import Builtin
from lessons.catalogue import LESSONS

ROOT = Path(__file__).parent.parent
CHINESE = ROOT / "locales" / "zh.po"


def in_the_code() -> dict[str, str]:
    """Each literal given to say, later or Message, and the first file that has it."""
    found: dict[str, str] = {}
    for package in "pages", "player", "datasets", "lessons":
        for path in sorted((ROOT / package).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                match node:
                    case ast.Call(ast.Name("say" | "later" | "Message"), [ast.Constant(str(text)), *_]) if text:
                        found.setdefault(text, path.relative_to(ROOT).as_posix())
    return found


def builtins() -> set[Builtin]:
    return {each for lesson in LESSONS.values() if lesson.data for each in lesson.data.offered("none").values()}


def in_the_data() -> dict[str, str]:
    """The names of the built-in tables' columns and categories, apart from symbols such as x1."""
    names = set()
    for frame in (builtin.load().frame for builtin in builtins()):
        names |= {
            *frame.columns,
            *(level for name in frame.select_dtypes("category") for level in frame[name].cat.categories),
        }
    words = sorted(name for name in map(str, names) if sum(map(str.isalpha, name)) > 1)
    return dict.fromkeys(words, "datasets/builtin.py")


def messages() -> dict[str, str]:
    return in_the_data() | in_the_code()


def main() -> None:
    known = {entry.msgid: entry.msgstr for entry in polib.pofile(str(CHINESE))}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = "Simplified Chinese. The translation is model-made."
    catalogue.metadata = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
    for text, path in sorted(messages().items(), key=lambda item: item[1]):
        catalogue.append(polib.POEntry(msgid=text, msgstr=known.get(text, ""), occurrences=[(path, "")]))
    catalogue.save(str(CHINESE))
    print(f"{len(catalogue.untranslated_entries())} of {len(catalogue)} sentences need a translation.")


if __name__ == "__main__":
    main()
