"""What a change can do to a file to keep findings from being reported, and how to undo that."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from docwitness_rules.config import Config
from docwitness_rules.directives import CODESPELL, OURS
from docwitness_rules.document import Document, documents_in
from docwitness_rules.errors import UnreadableError
from docwitness_rules.globs import literal
from docwitness_rules.languages import language_of, why_unreadable
from docwitness_rules.pathnames import name_of
from docwitness_rules.patterns import PathList
from docwitness_rules.provenance import why_not_ours
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change, Content, Edited, Snapshot


class Edit(NamedTuple):
    """A file that the change adds or edits. A bare patch gives a document for each hunk."""

    old_path: str
    path: str
    before: list[Document]
    after: list[Document]
    # The change marks it as generated, or as a copy of another project.
    is_disowned: bool
    # The change moves it to a path that is not checked, or by fewer rules.
    is_moved_away: bool

    @property
    def has_directives(self) -> bool:
        return any(OURS.search(d.text) or CODESPELL.search(d.text) for d in self.after)

    @property
    def hides_text(self) -> bool:
        """One NUL byte makes a file binary, and binary files are passed over in silence."""
        if not _is_binary(self.after):
            return False
        return not _is_binary(self.before) if self.before else _is_utf8(self.after[0].data)


def marked_edits(change: Change, config: Config, new_vendored: tuple[str, ...]) -> list[Edit]:
    def is_foreign(documents: list[Document]) -> bool:
        return any(why_not_ours(document, config) for document in documents)

    def is_checked(path: str) -> bool:
        """By its path alone."""
        language = language_of(path)
        empty = [Document(path, language, b"")] if language else []
        return not config.excludes(path) and not is_foreign(empty)

    def is_checked_less(old_path: str, path: str) -> bool:
        return not is_checked(path) or not _left_out(path, config) <= _left_out(old_path, config)

    old_paths = {new: old for old, new in change.renames.items()}
    edits = []
    for path in sorted(change.changed_paths()):
        old_path = old_paths.get(path, path)
        if config.excludes(path) and not is_checked(old_path):
            continue
        if not (after := _documents(change.after, path)):
            continue
        before = _documents(change.before, old_path)
        is_moved = old_path != path and not is_foreign(before)
        is_moved_away = is_moved and is_checked(old_path) and is_checked_less(old_path, path)
        is_disowned = (is_foreign(after) and not is_foreign(before)) or path.startswith(
            new_vendored
        )
        edit = Edit(old_path, path, before, after, is_disowned and not is_moved_away, is_moved_away)
        if is_disowned or is_moved_away or edit.has_directives or edit.hides_text:
            edits.append(edit)
    return edits


def _left_out(path: str, config: Config) -> set[str]:
    """The families and rules that the configuration leaves out at this path."""
    names = {
        name for each in config.path_ignores if each.paths.verdict(path) for name in each.names
    }
    return names | {"spelling"} if config.skips("spelling", path) else names


def taking_back(config: Config, paths: Iterable[str]) -> Config:
    """As with `!path` in `exclude`, which has even a generated file checked."""
    return config._replace(exclude=_except(config.exclude, paths))


def with_all_rules_in(config: Config, paths: Collection[str]) -> Config:
    ignores = tuple(each._replace(paths=_except(each.paths, paths)) for each in config.path_ignores)
    return taking_back(config, paths)._replace(path_ignores=ignores)


def _except(listed: PathList, paths: Iterable[str]) -> PathList:
    return PathList([*listed.patterns, *((literal(path), False) for path in paths)])


def without_directives(snapshot: Snapshot, paths: Iterable[str]) -> Snapshot:
    def erased(content: Content) -> Content:
        if isinstance(content, bytes):
            return _erase_directives(content)
        return tuple(part._replace(data=_erase_directives(part.data)) for part in content)

    return Edited(snapshot, {path: erased(snapshot.read(path)) for path in paths})


def without_new_ignores(change: Change) -> Snapshot | None:
    """The head with its `.gitignore` files as they were. None if they ignore no more than then.

    A path that git ignores is taken for a build's output, so a dead link to it is not reported.
    """
    old_paths = {new: old for old, new in change.renames.items()}
    restored: dict[str, Content] = {}
    for path in change.changed_paths():
        if name_of(path) == ".gitignore":
            now = _lines(change.after, path)
            were = _lines(change.before, old_paths.get(path, path))
            # What it stopped ignoring stays so. A line with `!` ignores more by its absence.
            remaining = set(now)
            kept = [line for line in were if line in remaining or line.startswith(b"!")]
            if kept != now:
                restored[path] = b"\n".join(kept)
    return Edited(change.after, restored) if restored else None


def _lines(snapshot: Snapshot, path: str) -> list[bytes]:
    content = _content(snapshot, path)
    return content.splitlines() if isinstance(content, bytes) else []


def _content(snapshot: Snapshot, path: str) -> Content:
    if snapshot.files.get(path, SYMLINK) in (SYMLINK, SUBMODULE):
        return ()
    try:
        return snapshot.read(path)
    except UnreadableError:
        # The lint itself reports it.
        return ()


def _erase_directives(data: bytes) -> bytes:
    """With spaces, so that every finding keeps its line and column."""
    text = data.decode(errors="surrogateescape")
    for pattern in (OURS, CODESPELL):
        text = pattern.sub(lambda directive: " " * len(directive[0]), text)
    return text.encode(errors="surrogateescape")


def _documents(snapshot: Snapshot, path: str) -> list[Document]:
    language = language_of(path)
    return documents_in(path, language, _content(snapshot, path)) if language else []


def _is_binary(documents: list[Document]) -> bool:
    return any(why_unreadable(document.data) == "binary" for document in documents)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="replace").encode() == data
