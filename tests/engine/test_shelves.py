import random

import pytest

from docwitness_rules.engine.shelves import KEPT_GENERATIONS, Cabinet
from docwitness_rules.engine.workspace import Workspace


def save(cabinet, shelf):
    cabinet.save({"shelf": (shelf, 2)}, {})


@pytest.mark.parametrize("seed", range(5))
def test_a_shelf_is_a_dictionary_however_often_it_is_stored(seed):
    rng, workspace, model = random.Random(seed), Workspace(), {}
    for _ in range(30):
        cabinet = Cabinet(workspace, "key")
        shelf = cabinet.shelf("shelf")
        assert shelf.whole() == model
        old, before = shelf.copy(), dict(model)
        for _ in range(rng.randrange(20)):
            key = rng.choice([f"k{rng.randrange(60)}", ("pair", ("\udcff", rng.randrange(5)))])
            if rng.random() < 0.3:
                assert shelf.pop(key, None) == model.pop(key, None)
            else:
                shelf[key] = model[key] = rng.randrange(3)
        assert dict(shelf) == model
        assert set(old.differences(shelf)) == {key for key, _ in before.items() ^ model.items()}
        save(cabinet, shelf)


@pytest.mark.parametrize("later_saves", [1, KEPT_GENERATIONS, KEPT_GENERATIONS + 2])
def test_a_slow_run_leaves_a_whole_state_or_none(later_saves):
    workspace = Workspace()
    first = Cabinet(workspace, "key")
    (shelf := first.shelf("shelf")).update({str(n): 0 for n in range(20)})
    save(first, shelf)
    slow = Cabinet(workspace, "key")
    (its_shelf := slow.shelf("shelf"))["0"] = "slow"
    for n in range(later_saves):
        quick = Cabinet(workspace, "key")
        (shelf := quick.shelf("shelf")).update(dict.fromkeys(shelf, n + 1))
        save(quick, shelf)
    save(slow, its_shelf)
    values = set(Cabinet(workspace, "key").shelf("shelf").whole().values())
    assert values == ({0, "slow"} if later_saves <= KEPT_GENERATIONS else {later_saves})
