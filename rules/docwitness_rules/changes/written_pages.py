"""Pages that a program of the repository writes, though no banner says so."""

import re
from itertools import islice

from docwitness_rules.changes.audience import TEST, is_source
from docwitness_rules.changes.survival import code_of
from docwitness_rules.changes.words import files_with, words_of
from docwitness_rules.pathnames import bare_name_of, name_of
from docwitness_rules.questions import Question, View

# The rest of a title may be filled in as the program runs.
WORDS_OF_TITLE = 2
MAX_WRITERS = 50


@Question
def is_written_by_program(view: View, path: str) -> bool:
    """Whether a source names the page, and has a string that opens with its title, as markup."""
    page = code_of(view, path)
    if not page or not (headings := page.document.page.headings):
        return False
    title = " ".join(headings[0].title.split()[:WORDS_OF_TITLE])
    if not (words := words_of(f"{bare_name_of(path)} {title}".encode(errors="replace"))):
        return False
    escaped = re.escape(title)
    marked = rf"[#=]{{1,6}} {escaped}\b|{escaped}\b[^\n\\]{{0,200}}+(?:\n|\\n)[=*#~-]{{3}}"
    opening = re.compile(rf"""["'](?:\s|\\n?){{0,8}}(?:{marked})""")
    name = re.compile(rf"(?<![\w.-]){re.escape(name_of(path))}")
    # A test of the page may expect its title.
    sources = (
        source
        for source in files_with(view, *sorted(words))
        if is_source(source) and not TEST.search(name_of(source))
    )
    codes = (code_of(view, source) for source in islice(sources, MAX_WRITERS))
    return any(code and name.search(code.text) and opening.search(code.text) for code in codes)
