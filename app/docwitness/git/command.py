"""Runs git. Every call to it goes through here."""

import functools
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from docwitness.home import clones_folder
from docwitness_rules.errors import InputError

# The first with GIT_CONFIG_GLOBAL, which keeps the operator's settings out of the bot's clones.
MINIMUM_VERSION = (2, 32)
EXECUTABLE = os.environ.get("GIT_PYTHON_GIT_EXECUTABLE", "git")
ENVIRONMENT = {"LANGUAGE": "C", "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}
# What is cached under an id must stay true of it. No other clone has the replacements either.
NO_REPLACEMENTS = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": ""}
# Older releases of git do not know the first, and the second stops them.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_LFS_SKIP_SMUDGE": "1"}
NO_USER_CONFIG = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
}
CONFIG = {"core.fsmonitor": "false", "diff.autoRefreshIndex": "false"}


class GitError(InputError):
    """Git failed. `cause` is one line in its words, and `messages` all of its standard error."""

    def __init__(self, command: str, messages: str) -> None:
        causes = re.findall(r"(?m)^(?:fatal|error): (.*)", messages) or messages.splitlines()
        self.command, self.messages = command, messages
        self.cause = "; ".join(causes[:3]) or "git was stopped"
        super().__init__(f"git {command} failed: {self.cause}")

    @property
    def lacks_object(self) -> bool:
        return bool(re.search("unable to read|promisor remote|bad (tree )?object", self.messages))

    def __reduce__(self) -> tuple[Any, ...]:
        return GitError, (self.command, self.messages)


class Finished(NamedTuple):
    status: int
    output: str
    messages: str


class Git:
    """Git in one folder. It reaches no remote unless `online`.

    `config` travels in the environment, where other users cannot read it.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        online: bool = False,
        config: Mapping[str, str] = {},
        environment: Mapping[str, str] = {},
    ) -> None:
        settings = CONFIG | dict(config)
        if is_git_directory(folder):
            # The caller named it. `--git-dir` would say so too, but skips the check of its owner.
            settings["safe.bareRepository"] = "all"
        variables = ENVIRONMENT | NO_REPLACEMENTS | ({} if online else OFFLINE) | dict(environment)
        if os.path.dirname(os.path.realpath(folder)) == os.path.realpath(clones_folder()):
            # What the service finds in its own clones must not depend on who runs it.
            variables |= NO_USER_CONFIG
        inherited = variables.get("GIT_CONFIG_COUNT", os.environ.get("GIT_CONFIG_COUNT"))
        first = int(inherited) if inherited and inherited.isdecimal() else 0
        for number, (key, value) in enumerate(settings.items(), first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        variables["GIT_CONFIG_COUNT"] = str(first + len(settings))
        # GitPython would run git in the current folder instead.
        if not (os.path.isdir(folder) and os.access(folder, os.X_OK)):
            raise InputError(f"there is no folder {os.fspath(folder)!r} that can be entered")
        self._folder, self._variables, self._online = os.path.abspath(folder), variables, online
        _require_recent_git()

    def run(self, *arguments: str, stdin: str = "") -> str:
        """Git's output. Raises `GitError` if it fails."""
        return self.call(*arguments, stdin=stdin).output

    def ask(self, *arguments: str) -> str | None:
        """For the commands that say "no" or "none" with status 1, which gives None."""
        finished = self.call(*arguments, statuses=(0, 1))
        return None if finished.status else finished.output

    def call(
        self,
        *arguments: str,
        stdin: str = "",
        statuses: Collection[int] = (0,),
        seconds: float | None = None,
        pass_fds: Collection[int] = (),
        detached: bool = False,
    ) -> Finished:
        """Raises `GitError` for any status but `statuses`, and if git runs past `seconds`.

        A `detached` git has no terminal to ask on, and its helpers, such as ssh, end with it.
        """
        process = self.start(*arguments, pass_fds=pass_fds, detached=detached)
        return _finish(process, arguments, stdin, statuses, seconds, detached)

    def begin(self, *arguments: str) -> Callable[[], str]:
        """As `run`, but git works while the caller does. Calling the result waits for it."""
        process = self.start(*arguments)
        return lambda: _finish(process, arguments).output

    def start(
        self, *arguments: str, pass_fds: Collection[int] = (), detached: bool = False
    ) -> "subprocess.Popen[bytes]":
        """A running git with three pipes. The caller ends it."""
        options = {"pass_fds": pass_fds, "start_new_session": detached}
        return _launch(arguments, self._folder, self._variables, self._online, options)


def is_git_directory(folder: str | os.PathLike[str]) -> bool:
    """A bare repository, or the `.git` of another."""
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def _finish(
    process: "subprocess.Popen[bytes]",
    arguments: Sequence[str],
    stdin: str = "",
    statuses: Collection[int] = (0,),
    seconds: float | None = None,
    detached: bool = False,
) -> Finished:
    command = next((word for word in arguments if not word.startswith("-")), "")
    with process:
        try:
            output, errors = process.communicate(os.fsencode(stdin), timeout=seconds)
        except subprocess.TimeoutExpired:
            if detached:
                os.killpg(process.pid, signal.SIGTERM)
            raise GitError(command, f"git did not finish in {seconds} s") from None
        finally:
            process.terminate()
    messages = errors.decode(errors="replace")
    if process.returncode not in statuses:
        raise GitError(command, messages)
    return Finished(process.returncode, str(output, "utf-8", "surrogateescape"), messages)


def _launch(
    arguments: Sequence[str],
    folder: str | None,
    variables: dict[str, str],
    online: bool,
    options: dict[str, Any],
) -> "subprocess.Popen[bytes]":
    """GitPython starts what reaches a remote, and all on Windows, where it sees to it that no
    `git.exe` in the checkout runs. Other reads skip it, as its import is a sixth of a warm run.
    """
    command, pipe = [EXECUTABLE, *arguments], subprocess.PIPE
    if not (online or sys.platform == "win32"):
        options |= {"cwd": folder, "env": os.environ | variables}
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, **options)
    from git import cmd

    wrapper = cmd.Git(folder).execute(command, pipe, as_process=True, env=variables, **options)
    # GitPython kills a process when its wrapper is collected, in a forked worker too.
    process: subprocess.Popen[bytes] = wrapper.proc
    wrapper.proc = None
    return process


@functools.cache
def _require_recent_git() -> None:
    needed = f"git {'.'.join(map(str, MINIMUM_VERSION))} or later is needed"
    try:
        said, _ = _launch(["version"], None, ENVIRONMENT, False, {}).communicate()
    except (ImportError, OSError) as error:
        raise InputError(f"{needed}, and there is none on the PATH") from error
    numbers = said.decode(errors="replace").removeprefix("git version ").partition(" ")[0]
    version = tuple(map(int, filter(str.isdecimal, numbers.strip().split("."))))
    if version < MINIMUM_VERSION:
        raise InputError(f"{needed}, and this is git {'.'.join(map(str, version))}")
