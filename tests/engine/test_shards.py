import random

import pytest

from docwitness.workspace import LocalWorkspace
from docwitness_rules.engine.shards import KEPT_GENERATIONS, ShardStore
from docwitness_rules.engine.workspace import Workspace


def save(store, mapping):
    store.save({"mapping": (mapping, 2)}, {})


@pytest.mark.parametrize("seed", range(5))
def test_a_map_is_a_dictionary_however_often_it_is_stored(seed):
    rng, workspace, model = random.Random(seed), Workspace(), {}
    for _ in range(30):
        store = ShardStore(workspace, "key")
        mapping = store.open("mapping")
        assert mapping.whole() == model
        old, before = mapping.copy(), dict(model)
        for _ in range(rng.randrange(20)):
            key = rng.choice([f"k{rng.randrange(60)}", ("pair", ("\udcff", rng.randrange(5)))])
            if rng.random() < 0.3:
                assert mapping.pop(key, None) == model.pop(key, None)
            else:
                mapping[key] = model[key] = rng.randrange(3)
        assert dict(mapping) == model
        assert set(old.differences(mapping)) == {key for key, _ in before.items() ^ model.items()}
        save(store, mapping)


@pytest.mark.parametrize("later_saves", [1, KEPT_GENERATIONS, KEPT_GENERATIONS + 2])
def test_a_slow_run_leaves_a_whole_state_or_none(later_saves):
    workspace = Workspace()
    first = ShardStore(workspace, "key")
    (mapping := first.open("mapping")).update({str(n): 0 for n in range(20)})
    save(first, mapping)
    slow = ShardStore(workspace, "key")
    (its_map := slow.open("mapping"))["0"] = "slow"
    for n in range(later_saves):
        quick = ShardStore(workspace, "key")
        (mapping := quick.open("mapping")).update(dict.fromkeys(mapping, n + 1))
        save(quick, mapping)
    save(slow, its_map)
    values = set(ShardStore(workspace, "key").open("mapping").whole().values())
    assert values == ({0, "slow"} if later_saves <= KEPT_GENERATIONS else {later_saves})


def test_to_other_runs_the_saves_of_one_workspace_are_one():
    def fill(workspace, value):
        store = ShardStore(workspace, "key")
        (mapping := store.open("mapping")).update(dict.fromkeys("abcdef", value))
        save(store, mapping)
        return ShardStore(workspace, "key").open("mapping")

    def stored():
        with LocalWorkspace("repository") as workspace:
            return set(ShardStore(workspace, "key").open("mapping").values())

    with LocalWorkspace("repository") as workspace:
        first = fill(workspace, "first").shards
    with LocalWorkspace("repository") as workspace:
        passing = {name for n in range(2 * KEPT_GENERATIONS) for name in fill(workspace, n).shards}
        last = fill(workspace, "last").shards
        assert stored() == {"first"}
    assert stored() == {"last"}
    with LocalWorkspace("repository") as workspace:
        assert None not in map(workspace.get, [*first, *last])
        assert {workspace.get(name) for name in passing.difference(last)} == {None}
