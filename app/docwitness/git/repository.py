"""A git repository. Use one for each job: it is not safe across threads."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

from docwitness.git.command import Git, GitError
from docwitness.git.former_paths import former_paths
from docwitness.git.listings import Listings, entries
from docwitness.git.partial import PartialClone, promisor_remotes
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.limits import limit
from docwitness_rules.snapshot import MISSING, History, Snapshot

# Their ids must fit in a pipe's buffer, as we write them all before we read.
BLOBS_PER_REQUEST = 128
# Options of `git rev-parse`.
WHEREABOUTS = "--is-inside-work-tree", "--absolute-git-dir", "--git-path shallow", "--show-cdup"
FIND = "--quiet", "--verify", "--end-of-options"


class Repository:
    """With `fetch`, a partial clone fetches what is asked of it. The service never passes that."""

    def __init__(self, path: str, *, fetch: bool = False) -> None:
        # `git.Repo` guesses the layout itself, and misreads a bare repository with no config file.
        self.git = Git(path)
        try:
            inside, self.name, shallow, way_up, head = _whereabouts(self.git)
        except GitError as error:
            if "not a git repository" not in str(error):
                raise
            raise InputError(f"{os.path.abspath(path)!r} is not a git repository") from error
        # None before the first commit.
        self.head = head or None
        # Lists the commits at which a shallow clone's history ends.
        self.shallow_file = os.path.join(os.path.realpath(path), shallow)
        self.work_tree = os.path.realpath(os.path.join(path, way_up)) if inside == "true" else None
        if _is_planted(path, self.name):
            self.work_tree, fetch = None, False
        self._folder = self.work_tree or path
        self.git = Git(self._folder)
        self._fetch = fetch and os.environ.get("GIT_NO_LAZY_FETCH", "") in ("", "0", "false")
        self._commits = {head: head} if head else {}
        self.listings = Listings(self.name, self.run, self._run_fetching)
        self._reader: tuple[int, Any] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A worker process starts a git of its own."""
        return self.__dict__ | {"_reader": None}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_reader()

    def run(self, *arguments: str) -> str:
        """Git's output. Callers pass only ids from `commit`, never a user's words."""
        return self.git.run(*arguments)

    def commit(self, revision: str) -> str:
        if revision not in self._commits:
            commit = self._resolve(revision)
            self._commits |= {revision: commit, commit: commit}
        return self._commits[revision]

    def _resolve(self, revision: str) -> str:
        if commit := self._find(revision):
            return commit
        raise InputError(f"the repository has no commit {revision!r}")

    def _find(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        found = self.git.ask("rev-parse", *FIND, f"{revision}^{{commit}}")
        return found and found.strip()

    def merge_base(self, base: str, head: str) -> str:
        if fork := self.git.ask("merge-base", self.commit(base), self.commit(head)):
            return fork.strip()
        reason = "have no common ancestor; if the clone is shallow, fetch more history"
        raise InputError(f"{base!r} and {head!r} {reason}")

    @cached_property
    def _partial(self) -> PartialClone | None:
        remotes = promisor_remotes(self.git)
        return PartialClone(self._folder, remotes, may_fetch=self._fetch) if remotes else None

    def obtainable(self) -> str:
        """Changes whenever a partial clone may be able to give objects that it could not."""
        if not self._partial:
            return ""
        return f"{bool(self._partial.online)} {self.run('count-objects', '-v')}"

    def _run_fetching(self, *arguments: str) -> str:
        """For commands that fetch what they lack in one request, if they may."""
        try:
            return self.run(*arguments)
        except GitError:
            if not (self._partial and self._partial.online):
                raise
            return self._partial.online.run(*arguments)

    def snapshot(self, revision: str) -> Snapshot:
        commit = self.commit(revision)
        files = self.listings.of(commit)
        snapshot = self.snapshot_of(files, commit, lambda: former_paths(self, commit))
        snapshot.commit = commit
        return snapshot

    def snapshot_of(self, files: dict[str, str], commit: str | None, history: History) -> Snapshot:
        """Files of the commit, or of an index that started from it."""
        snapshot = GitSnapshot(self, files, history)
        if commit and self._partial:
            snapshot.missing = self._partial.obtain(commit, files)
            snapshot.complete = not snapshot.missing
        return snapshot

    def index(self) -> tuple[dict[str, str], list[str]]:
        """The staged files, and the paths that have conflicts."""
        listing = self.run("ls-files", "--stage", "-z")
        unmerged = re.findall(r"\0\d+ \w+ [123]\t([^\0]+)", f"\0{listing}")
        return entries(listing, 1), sorted(set(unmerged))

    def merging(self) -> list[str]:
        """The commits that an unfinished merge brings in."""
        # `rev-parse` would give only the first of them.
        if not os.path.exists(path := os.path.join(self.name, "MERGE_HEAD")):
            return []
        with open(path, encoding="ascii") as file:
            return list(map(self.commit, file.read().split()))

    def renames(self, *compared: str) -> dict[str, str]:
        """Old path -> new path, between what `git diff` would compare."""
        try:
            return self.diff_renames("-M", *compared)
        except GitError as error:
            if not error.lacks_object:
                raise
            # Similarity needs every blob; a partial clone can still show exact renames.
            return self.diff_renames("-M100%", *compared)

    def diff_renames(self, *arguments: str) -> dict[str, str]:
        """The renames that `git diff` lists, given these options and revisions."""
        options = "-z", "--name-status", "--diff-filter=R", "--no-ext-diff", "--no-textconv"
        fields = self._run_fetching("diff", *options, *arguments, "--").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def blobs(self, ids: Sequence[str]) -> dict[str, bytes | UnreadableError]:
        found = self._read_blobs(ids)
        absent = [blob for blob, data in found.items() if data is None]
        if absent and self._partial and self._partial.fetch(absent):
            found |= self._read_blobs(absent)
        reason = self._partial.why_missing if absent and self._partial else MISSING
        return {
            blob: UnreadableError(reason) if data is None else data for blob, data in found.items()
        }

    def _read_blobs(self, ids: Sequence[str]) -> dict[str, bytes | UnreadableError | None]:
        found: dict[str, bytes | UnreadableError | None] = {}
        while pending := [blob for blob in ids if blob not in found][:BLOBS_PER_REQUEST]:
            reader = self._open_reader()
            reader.stdin.write("".join(f"{blob}\n" for blob in pending).encode())
            reader.stdin.flush()
            for blob in pending:
                header = reader.stdout.readline().split()
                found[blob] = _read_object(reader.stdout, header)
                if not header:
                    # In a partial clone git exits at a blob that it may not fetch.
                    self._end_reader()
                    break
        return found

    def _open_reader(self) -> Any:
        if self._reader is None or self._reader[0] != os.getpid():
            self._reader = os.getpid(), self.git.start("cat-file", "--batch")
        return self._reader[1]

    def _end_reader(self) -> None:
        if self._reader:
            with self._reader[1] as process:
                process.kill()
            self._reader = None


def _whereabouts(git: Git) -> list[str]:
    """The answer to each of `WHEREABOUTS`, then the commit of HEAD. Some may be empty."""
    # Git repeats an option that it does not know. Line breaks would not do, as paths may have them.
    end = f"--end-{os.urandom(8).hex()}"
    options = (word for question in WHEREABOUTS for word in (*question.split(), end))
    output = git.call("rev-parse", *options, *FIND, "HEAD^{commit}", statuses=(0, 1)).output
    return [answer.removesuffix("\n") for answer in output.split(f"{end}\n")]


def _is_planted(start: str, git_dir: str) -> bool:
    """Whether it is a folder in another's checkout, as a stranger's commit can make one.

    Its configuration is then linted text, and may name programs as filters or for fetching.
    """
    # Git comes upon such a one only from inside; any other is reached through a `.git`.
    if ".git" in git_dir.split("/"):
        return False
    from pathlib import Path

    if not Path(start).resolve().is_relative_to(git_dir):
        return False
    return any((folder / ".git").exists() for folder in Path(git_dir).parents)


def _read_object(stream: Any, header: list[bytes]) -> bytes | UnreadableError | None:
    if len(header) != 3:
        return None
    size, most = int(header[2]), limit("MAX_FILE_BYTES")
    if size <= most:
        data: bytes = stream.read(size)
        return data if stream.read(1) else UnreadableError("git stopped while reading it")
    for start in range(0, size + 1, most):
        stream.read(min(most, size + 1 - start))
    return UnreadableError.too_large(most)


class GitSnapshot(Snapshot):
    def __init__(self, repository: Repository, files: dict[str, str], history: History) -> None:
        super().__init__(files, complete=True, history=history)
        self._repository = repository
        self._fetched: dict[str, bytes | UnreadableError] = {}

    def differences_from(self, commit: str) -> frozenset[str] | None:
        # That commit may have been pruned since.
        with suppress(GitError):
            if self.commit:
                return frozenset(self._repository.listings.changes(commit, self.commit))
        return None

    def prefetch(self, paths: Sequence[str]) -> None:
        self._fetched = self._repository.blobs([self.files[path] for path in paths])

    def read(self, path: str) -> bytes:
        blob = self.files[path]
        data = (
            self._fetched[blob] if blob in self._fetched else self._repository.blobs([blob])[blob]
        )
        if isinstance(data, UnreadableError):
            raise data
        return data
