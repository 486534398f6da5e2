"""Runs, their findings, and the history and triage of findings."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INDEX = "INSERT INTO findings_search (rowid, searched) VALUES (new.id, new.searched);"
UNINDEX = """INSERT INTO findings_search (findings_search, rowid, searched)
    VALUES ('delete', old.id, old.searched);"""
SQLITE_SEARCH = (
    """CREATE VIRTUAL TABLE findings_search USING fts5(searched, content=findings,
    content_rowid=id, tokenize='trigram case_sensitive 1', detail=none, columnsize=0)""",
    f"CREATE TRIGGER findings_inserted AFTER INSERT ON findings BEGIN {INDEX} END",
    f"CREATE TRIGGER findings_deleted AFTER DELETE ON findings BEGIN {UNINDEX} END",
    f"""CREATE TRIGGER findings_updated AFTER UPDATE OF searched ON findings
    WHEN old.searched != new.searched BEGIN {UNINDEX} {INDEX} END""",
)


def upgrade() -> None:
    op.create_table(
        "counts",
        sa.Column("facet", sa.String(length=20), nullable=False),
        sa.Column("repository_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("facet", "repository_id", "state", "rule", "value"),
        sqlite_with_rowid=False,
    )
    op.create_index("counts_by_size", "counts", ["facet", "repository_id", "state", "total"])
    op.create_table(
        "findings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("repository_id", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.String(length=32), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column(
            "path", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=False),
        sa.Column("verdict", sa.String(length=20), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=True),
        sa.Column("searched", sa.Text(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("fingerprint", "repository_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "findings_by_kind",
        "findings",
        ["repository_id", "state", "rule", "rank", "verdict", "changed_at", "id", "path"],
    )
    op.create_index(
        "findings_by_place",
        "findings",
        ["repository_id", "state", "path", "line", "id", "rule", "rank", "verdict"],
    )
    op.create_index("findings_by_time", "findings", ["changed_at", "id", "path"])
    op.create_index("findings_by_verdict", "findings", ["verdict", "repository_id"])
    op.create_index(op.f("ix_findings_cause"), "findings", ["cause"])
    op.create_table(
        "repositories",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("web_url", sa.Text(), nullable=True),
        sa.Column("default_branch", sa.Text(), nullable=True),
        sa.Column("coverage", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "triage",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.String(length=20), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "commits",
        sa.Column("repository_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("committed_at", sa.DateTime(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
        ),
        sa.PrimaryKeyConstraint("repository_id", "position"),
    )
    op.create_table(
        "lives",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("finding_id", sa.Integer(), nullable=False),
        sa.Column("repository_id", sa.Integer(), nullable=False),
        sa.Column("began", sa.Integer(), nullable=False),
        sa.Column("began_at", sa.DateTime(), nullable=False),
        sa.Column("beginning", sa.String(length=20), nullable=False),
        sa.Column("ended", sa.Integer(), nullable=True),
        sa.Column("ended_at", sa.DateTime(), nullable=True),
        sa.Column("ending", sa.String(length=20), nullable=True),
        sa.Column("continues", sa.Integer(), nullable=True),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["finding_id"],
            ["findings.id"],
        ),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_lives_continues"), "lives", ["continues"])
    op.create_index(op.f("ix_lives_finding_id"), "lives", ["finding_id"])
    op.create_index("lives_by_end", "lives", ["repository_id", "ended"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("repository_id", sa.Integer(), nullable=True),
        sa.Column("source", sa.String(length=20), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("base", sa.Text(), nullable=True),
        sa.Column("head", sa.Text(), nullable=True),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("new_count", sa.Integer(), nullable=False),
        sa.Column("fixed_count", sa.Integer(), nullable=False),
        sa.Column("failure_count", sa.Integer(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("safe_patch", sa.LargeBinary(), nullable=False),
        sa.Column("full_patch", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_runs_created_at"), "runs", ["created_at"])
    op.create_index("runs_by_repository", "runs", ["repository_id", "created_at"])
    op.create_index("runs_by_source", "runs", ["source", "created_at"])
    op.create_table(
        "triaged",
        sa.Column("finding_id", sa.Integer(), nullable=False),
        sa.Column("triage_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["finding_id"],
            ["findings.id"],
        ),
        sa.ForeignKeyConstraint(["triage_id"], ["triage.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("finding_id", "triage_id"),
    )
    op.create_index(op.f("ix_triaged_triage_id"), "triaged", ["triage_id"])
    op.create_table(
        "run_findings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("fixed", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.String(length=32), nullable=False),
        sa.Column("finding", sa.JSON(), nullable=False),
        sa.Column("context", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_run_findings_fingerprint"), "run_findings", ["fingerprint"])
    op.create_index(op.f("ix_run_findings_run_id"), "run_findings", ["run_id"])
    if op.get_bind().dialect.name == "sqlite":
        for statement in SQLITE_SEARCH:
            op.execute(statement)
