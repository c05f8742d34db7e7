"""A chapter's lifelong id: the one that its lesson declares, or else the name that its folder first had."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from app.course.document import parse_document
from app.course.file_kinds import (
    LESSON_FILE,
    Files,
    Kind,
    folder_of,
    is_card,
    kind_of,
    original_of,
    reading_order,
    without_order,
)

# Stored with the course's files, so that workers, restarts and backups have it. No folder's own is ever read.
MEMORY_FILE = ".chapter-ids.json"
# Any letters, so that the name which a folder had can be declared.
_CHAPTER_ID = re.compile(r"[^/\\\x00-\x20.][^/\\\x00-\x1f]{0,99}")

CardIds = Mapping[str, set[str]]


def as_chapter_id(written: object) -> str | None:
    return str(written) if type(written) in (str, int) and _CHAPTER_ID.fullmatch(str(written)) else None


def declared_id(path: str, files: Files) -> str | None:
    """The `id:` of a card or a lesson."""
    if path not in files:
        return None
    written = parse_document(path, files[path]).front_matter.values.get("id")
    return written if is_card(path) else as_chapter_id(written)


def chapter_ids(files: Files) -> dict[str, str]:
    """By folder."""
    renamed = _memory(files)["renamed"]
    return {
        folder: declared or renamed.get(without_order(folder), without_order(folder))
        for folder, declared in _declared_ids(files).items()
    }


def undeclared_ids(files: Files, previous: Files) -> dict[str, str]:
    """The id that each folder which declares none answers to, judged by its name alone."""
    former = _ids_by_name(previous)
    names = {folder: without_order(folder) for folder, declared in _declared_ids(files).items() if not declared}
    return {folder: former.get(name, name) for folder, name in names.items()}


def with_ids_remembered(files: Files, previous: Files) -> dict[str, bytes]:
    """A folder that declares no id is recognised by its cards, whatever it is called now."""
    declared, cards = _declared_ids(files), _cards_by_folder(files)
    named = _grouped(cards, {folder: without_order(folder) for folder in declared if not declared[folder]})
    unclaimed = {chapter: ids for chapter, ids in _known(previous).items() if chapter not in declared.values()}
    former = _ids_by_name(previous)

    ids = {name: former[name] for name in named if named[name] & unclaimed.get(former.get(name, ""), set())}
    ids |= _heirs(
        {name: held for name, held in named.items() if name not in ids},
        {chapter: held for chapter, held in unclaimed.items() if chapter not in ids.values()},
    )
    for name in sorted(named.keys() - ids.keys(), key=lambda name: (name not in former, name)):
        taken = {*declared.values(), *ids.values()}
        ids[name] = next(option for option in _options(name, former) if option not in taken)

    live, taken = set().union(*cards.values()), {*ids.values(), *_declared_ids(previous).values()}
    gone = {chapter: sorted(held - live) for chapter, held in unclaimed.items() if chapter not in taken and held - live}
    renamed = {name: chapter for name, chapter in ids.items() if name != chapter}
    memory = json.dumps({"renamed": renamed, "gone": gone}, sort_keys=True).encode()
    return {**files, MEMORY_FILE: memory} if renamed or gone else dict(files)


def changed_ids(files: Files, previous: Files) -> dict[str, str]:
    """The new id of each chapter whose author has given it another."""
    now, before = _cards_by_chapter(files), _known(previous)
    return _heirs(
        {chapter: held for chapter, held in before.items() if chapter not in now},
        {chapter: held for chapter, held in now.items() if not before.get(chapter)},
    )


def _heirs(these: CardIds, those: CardIds) -> dict[str, str]:
    """Pairs chapters, each at most once, that share most of the smaller one's cards."""
    pairs: dict[str, str] = {}
    for this, that in sorted(
        ((this, that) for this in these for that in those), key=lambda pair: -len(these[pair[0]] & those[pair[1]])
    ):
        is_alike = 2 * len(these[this] & those[that]) > min(len(these[this]), len(those[that]))
        if is_alike and this not in pairs and that not in pairs.values():
            pairs[this] = that
    return pairs


def _options(name: str, former: Mapping[str, str]) -> Iterator[str]:
    yield from (former.get(name, name), name)
    yield from (f"{name}-{number}" for number in count(2))


def _memory(files: Files) -> dict[str, dict]:
    """`renamed` has ids by folder's name; `gone` has the cards of chapters that may yet return under another name."""
    return json.loads(files[MEMORY_FILE]) if MEMORY_FILE in files else {"renamed": {}, "gone": {}}


def _known(files: Files) -> dict[str, set[str]]:
    """The cards of each chapter, those that are away included."""
    return {chapter: set(ids) for chapter, ids in _memory(files)["gone"].items()} | _cards_by_chapter(files)


def _declared_ids(files: Files) -> dict[str, str | None]:
    """Folders whose names differ only in their order are one chapter, unless each declares an id."""
    texts = (path for path in files if kind_of(path) in (Kind.CARD, Kind.LESSON) and not original_of(path)[1])
    folders = sorted(set(map(folder_of, texts)), key=reading_order)
    own = {folder: declared_id(f"{folder}/{LESSON_FILE}", files) for folder in folders}
    by_name = {without_order(folder): own[folder] for folder in reversed(folders) if own[folder]}
    return {folder: own[folder] or by_name.get(without_order(folder)) for folder in folders}


def _ids_by_name(files: Files) -> dict[str, str]:
    return {without_order(folder): chapter for folder, chapter in chapter_ids(files).items()}


def _cards_by_folder(files: Files) -> CardIds:
    cards = defaultdict(set)
    for path in filter(is_card, files):
        cards[folder_of(path)].add(str(declared_id(path, files)))
    return cards


def _cards_by_chapter(files: Files) -> dict[str, set[str]]:
    return _grouped(_cards_by_folder(files), chapter_ids(files))


def _grouped(cards: CardIds, group_of: Mapping[str, str]) -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for folder, group in group_of.items():
        groups.setdefault(group, set()).update(cards.get(folder, ()))
    return groups
