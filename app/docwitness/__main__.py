import os
import sys

# `python -m` puts the current folder first on the path, and that may be a stranger's repository.
if sys.path and sys.path[0] == os.getcwd():
    del sys.path[0]

from docwitness.cli.main import main

main()
