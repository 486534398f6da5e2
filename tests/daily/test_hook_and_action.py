import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import Repo

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TYPO = "# We recieve one row.\n"


def test_pre_commit_blocks_a_commit_that_adds_a_finding(repo, tmp_path, environment):
    def shell(command):
        env = environment | {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
        return subprocess.run(
            command, shell=True, cwd=repo.path, env=env, text=True, capture_output=True
        )

    clone = Repo(tmp_path / "docwitness")
    rev = clone.commit({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    # `system` takes the installed command, where `python` would build it again.
    hooks = [{"id": "docwitness", "language": "system"}]
    config = {"repos": [{"repo": str(clone.path), "rev": rev, "hooks": hooks}]}
    repo.commit({".pre-commit-config.yaml": json.dumps(config), "old.py": TYPO})
    repo.write({"new.py": TYPO})
    blocked = shell("pre-commit install && git add . && git commit -m New")
    assert blocked.returncode == 1
    assert "new.py:1:6" in blocked.stderr and "old.py" not in blocked.stderr
    repo.write({"new.py": "# docwitness: ignore-next-line\n" + TYPO})
    assert shell("git commit -am New").returncode == 0


@pytest.fixture
def action(repo, tmp_path, environment):
    """Runs the action's last step as a runner would."""
    (tmp_path / "docwitness").symlink_to(sys.prefix)

    def run(event, base, args="", sarif=""):
        inputs = {"BASE": base, "ARGS": args, "SARIF_FILE": sarif}
        env = environment | inputs | {"RUNNER_TEMP": str(tmp_path), "GITHUB_EVENT_NAME": event}
        command = ["bash", "-eo", "pipefail", "-c", ACTION["runs"]["steps"][-1]["run"]]
        result = subprocess.run(command, cwd=repo.path, env=env, text=True, capture_output=True)
        return result.returncode, re.findall("(?m)^::warning file=(.*?),", result.stdout)

    return run


def test_the_action_annotates_what_a_pull_request_adds(action, repo):
    base = repo.commit({"old.py": TYPO})
    repo.commit({"new.py": TYPO})
    assert action("pull_request", base, sarif="out.sarif") == (1, ["new.py"])
    assert len(json.loads((repo.path / "out.sarif").read_text())["runs"][0]["results"]) == 1
    assert action("pull_request", base, args="--fail-on\nerror") == (0, ["new.py"])


def test_the_action_never_passes_for_want_of_a_base(action, repo):
    repo.commit({"old.py": TYPO})
    assert action("push", "0" * 40) == action("schedule", "") == (1, ["old.py"])
    assert action("pull_request", "1" * 40) == (2, [])


def test_actionlint_accepts_the_action_and_the_documented_workflow(repo, validator):
    [workflow] = re.findall(r"(?s)```yaml\n(name: .*?)```", (ROOT / "docs/usage.md").read_text())
    # actionlint looks into the steps of workflows only, so the action's become one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    steps = [*ACTION["runs"]["steps"], {"run": "true", "name": ACTION["inputs"]["base"]["default"]}]
    inlined = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"action": {"runs-on": "ubuntu-latest", "steps": steps}},
    }
    repo.write(
        {
            "action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/documented.yml": workflow.replace("OWNER/docwitness@COMMIT", "./"),
            ".github/workflows/inlined.yml": yaml.safe_dump(inlined),
        }
    )
    result = subprocess.run(validator("conda/bin/actionlint"), cwd=repo.path, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()
