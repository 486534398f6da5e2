"""Each released schema has a database here, with what the API then answered. Never edit either."""

import json
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from docwitness.api.app import create_app
from docwitness.settings import load_settings
from docwitness.store.database import MIGRATIONS
from support import TYPO_PATCH

DATABASES = sorted(Path(__file__).with_name("databases").glob("*.sqlite"))


def without_new_fields(answer, recorded):
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {k: without_new_fields(v, recorded[k]) for k, v in answer.items() if k in recorded}
    if isinstance(answer, list) and isinstance(recorded, list):
        return [without_new_fields(*pair) for pair in zip(answer, recorded, strict=True)]
    return answer


def test_the_newest_schema_has_a_database():
    newest = max(MIGRATIONS.glob("versions/[0-9]*.py")).name.partition("_")[0]
    assert DATABASES[-1].stem == f"schema-{newest}"


@pytest.mark.parametrize("database", DATABASES, ids=lambda path: path.stem)
def test_a_released_database_opens_whole_and_takes_new_runs(database, home):
    home.mkdir()
    shutil.copy(database, home / "docwitness.sqlite")
    with TestClient(create_app(load_settings()), base_url="http://127.0.0.1") as client:
        for path, recorded in json.loads(database.with_suffix(".json").read_bytes()).items():
            response = client.get(path)
            answer = response.text if isinstance(recorded, str) else response.json()
            assert without_new_fields(answer, recorded) == recorded, path
        assert client.post("/lint", content=TYPO_PATCH).json()["findings"]
