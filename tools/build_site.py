"""Build the web edition: the whole course, with live explorers and no kernel."""

import argparse
import os
import re
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each notebook has a process of its own

from sphinx.cmd.build import build_main

from mclib._course import files_in
from tools.web.formulas import write_font
from tools.web.pages import START, PageError, write_document, write_page

ROOT = Path(__file__).resolve().parents[1]
WEB, LIVE = ROOT / "tools" / "web", ROOT / "mclib" / "live"
COURSE = ROOT / "notebooks"
NOTEBOOKS = sorted(COURSE.glob("[!.]*.ipynb"))


def write_assets(static: Path) -> None:
    for folder in "frames", "pictures":
        (static / folder).mkdir(parents=True)
    shutil.copy(LIVE / "viewer.css", static)
    shutil.copy(WEB / "site.css", static)
    write_font(NOTEBOOKS, static / "formulas.woff")
    # One plain script, because a page that is opened from a file may not import modules.
    modules = (
        path.read_text(encoding="utf-8") for path in (LIVE / "viewer.js", WEB / "sliders.js")
    )
    script = re.sub(r"^(import .*|export default |export )", "", "".join(modules), flags=re.M)
    (static / "explorers.js").write_text(f"(() => {{\n{script}}})();\n", encoding="utf-8")


def build(site: Path, repository: str, branch: str) -> None:
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        source.mkdir()
        write_assets(source / "_static")
        for path in files_in(COURSE):  # for links and images that lead to them
            if path not in NOTEBOOKS:
                (copy := source / path.relative_to(COURSE)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copyfile(path, copy)
        with ProcessPoolExecutor() as pool:
            try:
                list(pool.map(partial(write_page, source=source), reversed(NOTEBOOKS)))
            except PageError as error:
                pool.shutdown(cancel_futures=True)
                sys.exit(f"The site was not built. {error}")
        for name in "reference", "teaching":
            write_document(ROOT / "docs" / f"{name}.md", source)
        shutil.copy(WEB / "conf.py", source)
        options = ["-W", "-q", "-E", "-d", f"{scratch}/doctrees"]
        options += ["-D", f"repository={repository}", "-D", f"branch={branch}"]
        if build_main([*options, str(source), str(site)]):
            sys.exit("Sphinx could not build the site.")

    for notebook in NOTEBOOKS:  # the download is the real notebook, not the page's version
        shutil.copy(notebook, site / "_sources")
    shutil.copyfile(site / f"{START}.html", site / "index.html")
    # The theme's fonts draw the same icons as this script, at a tenth of its size.
    (site / "_static" / "scripts" / "fontawesome.js").write_text("")
    for source_map in site.glob("_static/**/*.map"):
        source_map.unlink()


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
