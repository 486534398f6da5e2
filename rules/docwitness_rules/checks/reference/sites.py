"""Which pages a site generator publishes."""

from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of
from docwitness_rules.questions import Question, View
from docwitness_rules.site_settings import DOXYFILE

SITE_CONFIGURATION = lazy_regex(
    r"conf\.py|mkdocs\.ya?ml|_(?:config|toc|book|toctree|quarto)\.ya?ml|(?:book|hugo|config)\.toml"
    r"|docusaurus\.config\.\w+|\.vitepress|antora\.yml|\.gitbook\.yaml|_sidebar\.md|hugo\.yaml"
    rf"|{DOXYFILE.pattern}"
)
# Hugo, Jekyll, Docusaurus and docsify: a link starts from the page's address or the site's root.
ROUTERS = (
    *("hugo.toml", "hugo.yaml", "archetypes", "_config.yml", "_sidebar.md"),
    *("docusaurus.config.js", "docusaurus.config.ts"),
)
DOCS_FOLDER = lazy_regex(r"(?i)(?:^|/)(?:docs?|documentation|g3doc|website|site|content)(?:/|$)")


@Question
def in_site(view: View, folder: str) -> bool:
    """Whether a site generator may publish the pages of this folder, with rules of its own."""
    # A wiki's pages link to each other without the extension.
    if folder.rpartition("/")[2].lower() == "wiki":
        return True
    children = Layout(view).present.children
    return any(
        SITE_CONFIGURATION.fullmatch(name)
        for above in ancestors(folder)
        if above or DOCS_FOLDER.search(folder)
        for name in children.get(above, ())
    )


@Question
def has_routes(view: View, folder: str) -> bool:
    """Whether the pages of this folder may link by address, which need not follow the folders."""
    homes = {folder_of(path) for name in ROUTERS for path in view.paths.by_name.get(name, ())}
    # Docusaurus often lies in `website`, beside the docs.
    homes |= {folder_of(home) for home in homes if home.endswith("website")}
    is_docs = bool(DOCS_FOLDER.search(folder))
    return any(above in homes for above in ancestors(folder) if above or is_docs)
