"""Build a static HTML edition of the notebooks from their stored outputs."""

import argparse
import re
import shutil
from pathlib import Path

import nbformat
from jinja2 import DictLoader
from nbconvert import HTMLExporter

ROOT = Path(__file__).resolve().parents[1]
START = "00_start_here"

# nbconvert's own page, less two scripts that nothing here needs, and with alt text on pictures.
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js_requirejs %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>
  main { max-width: 60rem; margin: auto; }
  summary { cursor: pointer; }
  details { margin-bottom: 0.5em; }
  .jp-RenderedMarkdown, .jp-InputArea-editor { overflow-x: auto; }
</style>
{% endblock %}
{% block data_png scoped %}
{% set picture = output.metadata["image/png"] %}
<div class="jp-RenderedImage jp-OutputArea-output">
<img src="data:image/png;base64,{{ output.data["image/png"] }}"
     width="{{ picture.width }}" alt="{{ picture.alt | e }}">
</div>
{% endblock %}
"""
# A Markdown link to a neighbouring notebook, with or without an anchor.
NOTEBOOK_LINK = re.compile(r"(\]\([\w.-]+)\.ipynb(?=[#)])")


def page(notebook: nbformat.NotebookNode) -> str:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = NOTEBOOK_LINK.sub(r"\1.html", cell.source)
    notebook.metadata.title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
    exporter = HTMLExporter(
        extra_loaders=[DictLoader({"course": TEMPLATE})],
        template_file="course",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    return exporter.from_notebook_node(notebook)[0]


def build(notebooks: Path, site: Path) -> None:
    site.mkdir(parents=True, exist_ok=True)
    for path in notebooks.glob("*.ipynb"):
        html = page(nbformat.read(path, as_version=4))
        (site / f"{path.stem}.html").write_text(html, encoding="utf-8")
    # The start notebook holds the table of contents.
    shutil.copyfile(site / f"{START}.html", site / "index.html")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "site", help="default: site/")
    site = parser.parse_args().site
    build(ROOT / "notebooks", site)
    print(f"Open {site / 'index.html'}")


if __name__ == "__main__":
    main()
