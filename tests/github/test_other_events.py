import pytest

from docwitness.store.repositories import find_repository
from docwitness.store.runs import load_run
from standin.api import INSTALLATION
from standin.project import NO_COMMIT, event

TYPO = {"io.py": "# We recieve one row.\n"}
OTHER_TYPO = {"b.py": "# A seperate row.\n"}


def found(bot, delivery):
    return [finding["text"] for finding in load_run(bot.database, delivery.run_id)["findings"]]


def open_findings(client):
    listed = client.get("/api/findings", params={"state": "open"}).json()["items"]
    return sorted(finding["text"] for finding in listed)


def test_pushes_to_the_default_branch_keep_the_history(bot, github, project, client):
    first = project.commit("heads/main", TYPO)
    assert bot.handle(project.push("main", NO_COMMIT, first)).state == "done"
    assert (open_findings(client), github.checks) == (["recieve"], [])

    second = project.commit("heads/main", OTHER_TYPO, first)
    third = project.commit("heads/main", {"io.py": None}, second)
    pushes = [project.push("main", first, second), project.push("main", second, third)]
    assert [found(bot, bot.handle(push)) for push in reversed(pushes)] == [[], ["seperate"]]
    assert open_findings(client) == ["seperate"]
    assert len(github.checks[-1]["annotations"]) == 1

    forced = project.commit("heads/main", {"c.py": "x = 1\n"}, first)
    assert found(bot, bot.handle(project.push("main", third, forced, forced=True))) == []
    assert open_findings(client) == ["recieve"]


def test_a_default_branch_that_starts_afresh_still_has_a_history(bot, project, base, client):
    project.git("update-ref", "-d", "refs/heads/main")
    root = project.commit("heads/main", TYPO)
    delivery = bot.handle(project.push("main", base, root, forced=True))
    assert ("no common ancestor" in delivery.detail, open_findings(client)) == (True, ["recieve"])


def test_a_branch_is_checked_from_where_it_left_off(bot, github, project, base):
    first = project.commit("heads/topic", TYPO, base)
    assert found(bot, bot.handle(project.push("topic", NO_COMMIT, first))) == ["recieve"]
    second = project.commit("heads/topic", OTHER_TYPO, first)
    assert found(bot, bot.handle(project.push("topic", first, second))) == ["seperate"]
    forced = project.commit("heads/topic", TYPO | OTHER_TYPO, base)
    push = project.push("topic", second, forced, forced=True)
    assert found(bot, bot.handle(push)) == ["seperate", "recieve"]
    # Its pull request has the annotations, and the name that a branch rule requires.
    assert {(c["name"], len(c["annotations"])) for c in github.checks} == {("docwitness (push)", 0)}
    assert "recieve" in github.checks[0]["output"]["summary"]


def test_deleting_a_branch_supersedes_its_jobs(bot, github, project, base):
    head = project.commit("heads/topic", TYPO, base)
    bot.receive(created := project.push("topic", NO_COMMIT, head))
    assert bot.handle(project.push("topic", head, NO_COMMIT)).detail == "the branch was deleted"
    assert (bot.finish(created).state, github.requests) == ("superseded", [])


@pytest.mark.parametrize("ref", ["refs/tags/v1", "refs/heads/gh-readonly-queue/main/pr-1"])
def test_tags_and_the_merge_queues_pushes_are_not_checked(bot, github, project, base, ref):
    push = project.push("x", NO_COMMIT, base)
    push.payload["ref"] = ref
    assert (bot.handle(push).state, github.requests) == ("done", [])


def test_a_merge_group_gets_the_check_that_its_pull_request_has(bot, github, project, base):
    head = project.commit("heads/gh-readonly-queue/main/pr-1", TYPO, base)
    assert found(bot, bot.handle(project.merge_group(base, head))) == ["recieve"]
    assert [(c["name"], c["head_sha"]) for c in github.checks] == [("docwitness", head)]


def test_an_app_finds_its_installation_if_the_event_names_none(bot, github, project, base):
    sent = project.propose(1, base, TYPO)
    del sent.payload["installation"]
    assert (bot.handle(sent).state, len(github.checks)) == ("done", 1)


def test_installing_registers_and_uninstalling_removes_the_clone(bot, project, base, home):
    named = {"installation": {"id": INSTALLATION}, "repositories": [{"full_name": project.name}]}
    bot.handle(event("installation", named | {"action": "created"}))
    assert find_repository(bot.database, project.name).web_url.endswith("/acme/kernels")
    run_id = bot.handle(project.propose(1, base, TYPO)).run_id
    assert len(list(home.glob("clones/*.git"))) == 1
    bot.handle(event("installation", named | {"action": "deleted"}))
    assert not list(home.glob("clones/*.git"))
    assert load_run(bot.database, run_id)["findings"]
