"""Which pages a site generator publishes."""

from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors
from docwitness_rules.questions import Question, View
from docwitness_rules.site_settings import DOXYFILE

SITE_CONFIGURATION = lazy_regex(
    r"conf\.py|mkdocs\.ya?ml|_(?:config|toc|book|toctree|quarto)\.ya?ml|(?:book|hugo|config)\.toml"
    r"|docusaurus\.config\.\w+|\.vitepress|antora\.yml"
    rf"|{DOXYFILE.pattern}"
)
DOCS_FOLDER = lazy_regex(r"(?i)(?:^|/)(?:docs?|documentation|g3doc|website|site|content)(?:/|$)")


@Question
def in_site(view: View, folder: str) -> bool:
    """Whether a site generator may publish the pages of this folder, with rules of its own."""
    children = Layout(view).present.children
    return any(
        SITE_CONFIGURATION.fullmatch(name)
        for above in ancestors(folder)
        if above or DOCS_FOLDER.search(folder)
        for name in children.get(above, ())
    )
