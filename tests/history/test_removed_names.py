import pytest

from docwitness.history.blame import last_changes

OLD, NEW = {"nn.py": "def max_pool(x): ...\n"}, {"nn.py": "def pool_max(x): ...\n"}
GUIDE = "Call max_pool on each row.\n"
SILENCED = "<!-- docwitness: ignore-next-line[reference/removed-name] -->\n" + GUIDE


@pytest.fixture
def renamed(repo):
    repo.commit(OLD | {"a.md": GUIDE})
    return repo.commit(NEW)


def test_backfill_finds_it_and_it_stays_open_while_its_text_moves(repo, stored, renamed):
    repo.commit({"a.md": "# Pools\n\n" + GUIDE})
    repo.commit({"other.py": "x = 1\n"})
    stored.sync(since="main~3")
    (finding,) = stored.findings()
    assert (finding["state"], finding["line"], finding["fix"]) == ("open", 3, "pool_max")
    assert last_changes(str(repo.path), finding)["code"]["sha"] == renamed


@pytest.mark.parametrize(
    ("files", "event"),
    [
        ({"a.md": GUIDE.replace("max_pool", "pool_max")}, "fixed"),
        ({"a.md": None}, "fixed"),
        ({"compat.py": "max_pool = pool_max\n"}, "fixed"),
        ({"a.md": SILENCED}, "silenced"),
        ({"docwitness.toml": 'ignore = ["reference/removed-name"]\n'}, "silenced"),
    ],
)
def test_how_it_ends(repo, stored, renamed, files, event):
    ending = repo.commit(files)
    repo.commit({})
    stored.sync(since="main~3")
    assert stored.events() == {("a.md", "max_pool"): [("introduced", renamed), (event, ending)]}


def test_it_returns_when_the_name_goes_again(repo, stored, renamed):
    back, again = repo.commit(OLD), repo.commit(NEW)
    stored.sync(since="main~3")
    events = [("introduced", renamed), ("fixed", back), ("returned", again)]
    assert stored.events() == {("a.md", "max_pool"): events}


def test_an_option_that_is_set_with_a_d_stays_open(repo, stored):
    repo.commit({"CMakeLists.txt": 'option(NN_WERROR "" OFF)\n', "a.md": "`-DNN_WERROR=ON`\n"})
    repo.commit({"CMakeLists.txt": 'option(NN_STRICT "" OFF)\n'})
    repo.commit({"a.md": "Build it.\n\n`-DNN_WERROR=ON`\n"})
    stored.sync(since="main~2")
    assert [(f["state"], f["line"]) for f in stored.findings()] == [("open", 3)]
