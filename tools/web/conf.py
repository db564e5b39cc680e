"""Sphinx's settings for the web edition. `tools/build_site.py` lays out the source folder."""

from sphinx.application import Sphinx
from sphinx.config import Config

project = html_title = "Monte Carlo Companion"
author = ""
root_doc = "00_start_here"
extensions = ["myst_nb", "tools.web.formulas"]
include_patterns = ["*.ipynb", "install.md", "reference.md", "teaching.md"]
suppress_warnings = ["myst.header"]  # a notebook may skip a level of heading

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

html_theme = "sphinx_book_theme"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["viewer.css", "site.css"]
html_js_files = [("site.js", {"defer": "defer"})]
html_sourcelink_suffix = ""
html_use_index = html_show_copyright = False
html_theme_options = {
    "home_page_in_toc": True,
    "navbar_persistent": [],  # or a second search box gets a bar of its own
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "pygments_light_style": "github-light-high-contrast",
    "pygments_dark_style": "github-dark-high-contrast",
}


def link_to_binder(_: Sphinx, config: Config) -> None:
    if config.repository:
        config.html_theme_options |= {
            "repository_url": config.repository,
            "repository_branch": config.branch,
            "path_to_docs": "notebooks",
            "launch_buttons": {
                "binderhub_url": "https://mybinder.org",
                "notebook_interface": "jupyterlab",
            },
        }


def setup(app: Sphinx) -> None:
    app.add_config_value("repository", "", "html")
    app.add_config_value("branch", "", "html")
    app.connect("config-inited", link_to_binder, priority=100)
