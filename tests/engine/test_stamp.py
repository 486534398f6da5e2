import os
import shutil
import subprocess
import sys
from pathlib import Path

import docwitness_rules

STAMP = "from docwitness_rules.engine.workspace import code_stamp; print(code_stamp())"


def test_a_change_to_any_package_gives_a_new_stamp(tmp_path):
    copy = tmp_path / "docwitness_rules"
    left_out = shutil.ignore_patterns("__pycache__", "*.bin")
    shutil.copytree(Path(docwitness_rules.__file__).parent, copy, ignore=left_out)

    def stamp():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", STAMP], env=environment)

    before = stamp()
    assert stamp() == before
    (copy / "new_model").mkdir()
    (copy / "new_model" / "reader.py").write_text("LIMIT = 1\n")
    assert stamp() != before
