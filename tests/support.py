"""Helpers that the tests share."""

import os
import subprocess

from docwitness_rules.config import Config
from docwitness_rules.document import Document
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.languages import language_of
from docwitness_rules.snapshot import snapshot_of

TYPO_PATCH = "--- a/io.py\n+++ b/io.py\n@@ -1 +1,2 @@\n x = 1\n+# We recieve one row.\n"
HEADER = """\
class {name}
{{
public:
    /** Check the arguments.
     *
     * @param[in] src Source tensor. Data types supported: {types}.
     */
    static Status validate(const ITensorInfo *src);
}};
"""
SOURCE = """\
#include "{name}.h"

Status {name}::validate(const ITensorInfo *src)
{{
    ARM_COMPUTE_RETURN_ERROR_ON_DATA_TYPE_CHANNEL_NOT_IN(src, 1, {types});
    return Status{{}};
}}
"""


def header(*types, name="Pool"):
    return HEADER.format(name=name, types="/".join(types))


def source(*types, name="Pool"):
    return SOURCE.format(name=name, types=", ".join(f"DataType::{type_}" for type_ in types))


def scan_files(files, *select, **config):
    """Scan files in memory. No check may crash."""
    report = run.scan(snapshot_of(files), Config(select=select, **config), Workspace())
    assert report.failures == []
    return report


def document(path, text, first_line=None):
    """A whole file, or with `first_line` a fragment of one."""
    data, fragment = text.encode(), first_line is not None
    return Document(path, language_of(path), data, first_line=first_line or 1, fragment=fragment)


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-qb", "main")

    def git(self, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.check_output(["git", *who, *arguments], cwd=self.path, env=env)

    def write(self, files):
        """A content of None deletes the file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink(missing_ok=True)
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", message)
        return self.git("rev-parse", "HEAD").decode().strip()
