"""What a delivery asks of its job. Tasks are stored as JSON, so a new field needs a default."""

from typing import Literal

from pydantic import BaseModel, TypeAdapter


class LintTask(BaseModel):
    source: Literal["pull_request", "push", "merge_group"]
    repository: str
    private: bool
    default_branch: str
    installation: int | None
    head: str
    # None stands for the tip of the default branch.
    base: str | None
    title: str | None = None
    pull_request: int | None = None
    # The branch that was pushed to.
    branch: str | None = None
    # Someone asked for it, so it runs even on a commit that has been replaced.
    rerun: bool = False

    @property
    def on_default_branch(self) -> bool:
        return self.branch == self.default_branch

    @property
    def check_name(self) -> str:
        """A required check needs one name in the merge queue too, and no push may stand in."""
        return "docwitness (push)" if self.source == "push" else "docwitness"


class InstallationTask(BaseModel):
    installation: int
    added: list[str]
    removed: list[str]


Task = LintTask | InstallationTask
TASKS: TypeAdapter[Task] = TypeAdapter(Task)
