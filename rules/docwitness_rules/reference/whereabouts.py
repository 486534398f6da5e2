"""Files whose place shows that they do not describe today's repository."""

import re

RECORD = re.compile(
    r"(?i)(?:^|[/_-])(?:change[_-]?logs?|changes|history|news|release[_-]?notes?|releases"
    r"|whats[_-]?new|errata|migration|rfcs?|proposals|blog|_posts)(?:/|[\w-]*+(?:\.(?:md|rst|txt|dox|adoc))?$)"
)
VENDORED = re.compile(r"(?i)(?:^|/)(?:(?:3rd|third)[_-]?party|_?vendor(?:ed)?|externals?|extern)/")


def is_record(path: str) -> bool:
    """A changelog or a proposal rightly names things as they were called then."""
    return bool(RECORD.search(path))


def is_vendored(path: str) -> bool:
    """A copy of another project names files and symbols that were not copied with it."""
    return bool(VENDORED.search(path))
