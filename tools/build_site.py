"""Build the web edition: the whole course, with live explorers and exercises, and no kernel."""

import argparse
import os
import re
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each notebook has a process of its own

from sphinx.cmd.build import build_main

from mclib._course import files_in
from tools.web import runtime
from tools.web.explorers import write_carrier
from tools.web.formulas import write_font
from tools.web.pages import START, PageError, write_document, write_page

ROOT = Path(__file__).resolve().parents[1]
WEB, LIVE = ROOT / "tools" / "web", ROOT / "mclib" / "live"
SCRIPTS = "dom", "sliders", "exercises", "downloads"
COURSE = ROOT / "notebooks"
NOTEBOOKS = sorted(COURSE.glob("[!.]*.ipynb"))


def write_assets(static: Path) -> None:
    for folder in "frames", "pictures":
        (static / folder).mkdir(parents=True)
    shutil.copy(LIVE / "viewer.css", static)
    shutil.copy(WEB / "site.css", static)
    write_font(NOTEBOOKS, static / "formulas.woff")
    # One plain script, because a page that is opened from a file may not import modules.
    parts = [LIVE / "viewer.js", *(WEB / f"{name}.js" for name in SCRIPTS)]
    modules = "".join(path.read_text(encoding="utf-8") for path in parts)
    script = re.sub(r"^(import .*|export default |export )", "", modules, flags=re.M)
    (static / "site.js").write_text(f"(() => {{\n{script}}})();\n", encoding="utf-8")


def write_downloads(site: Path) -> None:
    """Offer each real notebook in place of the page's version, and the project for pip."""
    for notebook in NOTEBOOKS:
        shutil.copy(notebook, site / "_sources")
        write_carrier(site / "_sources" / f"{notebook.name}.js", notebook.read_bytes())
    loose = (ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE"))
    with ZipFile(site / "monte-carlo-companion.zip", "w", ZIP_DEFLATED) as archive:
        for path in *loose, *files_in(ROOT / "mclib"), *files_in(COURSE):
            archive.write(path, "monte-carlo-companion" / path.relative_to(ROOT))


def mend_theme(static: Path) -> None:
    # The theme's fonts draw the same icons as this script, at a tenth of its size.
    (static / "scripts" / "fontawesome.js").write_text("")
    for source_map in static.glob("**/*.map"):
        source_map.unlink()
    # Search takes its excerpts from the main element, where this theme also has its menus.
    search = static / "searchtools.js"
    script = search.read_text(encoding="utf-8").replace('[role="main"]', ".bd-article")
    search.write_text(script, encoding="utf-8")


def build(site: Path, repository: str, branch: str) -> None:
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        source.mkdir()
        write_assets(source / "_static")
        if is_checkable := runtime.fetch(source / "_static" / "python"):
            runtime.pack_judge(source / "_static" / "python" / "judge.zip")
        else:
            print("There is no npm, so the site is built without the checking of exercises.")
        for path in files_in(COURSE):  # for links and images that lead to them
            if path not in NOTEBOOKS:
                (copy := source / path.relative_to(COURSE)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copyfile(path, copy)
        with ProcessPoolExecutor() as pool:
            try:
                list(
                    pool.map(
                        partial(write_page, source=source, is_checkable=is_checkable), NOTEBOOKS
                    )
                )
            except PageError as error:
                pool.shutdown(cancel_futures=True)
                sys.exit(f"The site was not built. {error}")
        for name in "reference", "teaching":
            write_document(ROOT / "docs" / f"{name}.md", source)
        for name in "conf.py", "install.md":
            shutil.copy(WEB / name, source)
        options = ["-W", "-q", "-E", "-d", f"{scratch}/doctrees"]
        options += ["-D", f"repository={repository}", "-D", f"branch={branch}"]
        if build_main([*options, str(source), str(site)]):
            sys.exit("Sphinx could not build the site.")

    shutil.copyfile(site / f"{START}.html", site / "index.html")
    (site / ".nojekyll").touch()  # or GitHub Pages hides the folders that begin with an underscore
    write_downloads(site)
    mend_theme(site / "_static")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "site", help="default: site/")
    parser.add_argument("--repository", default="", help="its public address, for Binder links")
    parser.add_argument("--branch", default="HEAD", help="what those links open; default: HEAD")
    options = parser.parse_args()
    build(options.site, options.repository.removesuffix("/").removesuffix(".git"), options.branch)
    print(f"Open {options.site / 'index.html'}")


if __name__ == "__main__":
    main()
