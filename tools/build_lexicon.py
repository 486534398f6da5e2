"""Build the lexicon from SCOWL (Debian: `apt-get install scowl`)."""

import shutil
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
DATA = Path(__file__).parent.parent / "rules/docwitness_rules/spelling/data"
SIZES = (10, 20, 35, 40, 50, 55, 60, 70)

seen: set[str] = set()
lines = []
for size in SIZES:
    listed = (word.lower() for file in SCOWL.glob(f"*.{size}") for word in file.read_text().split())
    words = {word for word in listed if word.isascii() and word.isalpha()} - seen
    seen |= words
    lines.append(" ".join([str(size), *sorted(words)]))
(DATA / "words.txt").write_text("\n".join(lines) + "\n")
shutil.copy("/usr/share/doc/scowl/copyright", DATA / "SCOWL-NOTICE")
