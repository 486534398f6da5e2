"""The schema. Every change to it needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


repositories = Table(
    "repositories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # The git directory on the machine that registered it, or the URL that it is cloned from.
    Column("location", Text, nullable=False),
    Column("web_url", Text),
    Column("default_branch", Text),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository_id", ForeignKey("repositories.id"), index=True),
    Column("source", String(20), nullable=False),
    # Set by work that may be retried, so that it is stored once.
    Column("key", Text, unique=True),
    Column("title", Text),
    Column("base", Text),
    Column("head", Text),
    Column("pull_request", Integer),
    Column("created_at", DateTime, nullable=False, index=True),
    Column("new_count", Integer, nullable=False),
    Column("fixed_count", Integer, nullable=False),
    # Coverage, undecided claims, notes, failures and skipped files.
    Column("details", JSON, nullable=False),
    sqlite_autoincrement=True,
)

run_findings = Table(
    "run_findings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("fixed", Boolean, nullable=False),
    Column("fingerprint", String(32), nullable=False),
    Column("finding", JSON, nullable=False),
    # Excerpts, the cause and whether the fix is safe: what the report leaves out.
    Column("context", JSON, nullable=False),
)

# One row for each stretch of the default branch on which a finding stood.
lives = Table(
    "lives",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository_id", ForeignKey("repositories.id"), nullable=False),
    Column("fingerprint", String(32), nullable=False),
    Column("finding", JSON, nullable=False),
    Column("introduced_by", Text, nullable=False),
    Column("introduced_at", DateTime, nullable=False),
    Column("fixed_by", Text),
    Column("fixed_at", DateTime),
    Index("lives_by_fingerprint", "repository_id", "fingerprint"),
)

# Apart from detection, so that it outlives runs; the latest row for a fingerprint counts.
triage = Table(
    "triage",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository_id", ForeignKey("repositories.id")),
    Column("fingerprint", String(32), nullable=False),
    Column("verdict", String(20)),
    Column("note", Text),
    Column("created_at", DateTime, nullable=False),
    Index("triage_by_fingerprint", "repository_id", "fingerprint"),
)
