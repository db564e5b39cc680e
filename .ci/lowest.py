"""Print a pip constraint for each lower bound in pyproject.toml: numpy>=2.0 gives numpy==2.0."""

import re
import tomllib
from itertools import chain
from pathlib import Path

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
for requirement in chain(
    settings["build-system"]["requires"],
    settings["project"]["dependencies"],
    *settings["project"]["optional-dependencies"].values(),
):
    if bound := re.match(r"([\w.-]+).*>=\s*([\w.]+)", requirement):
        print(f"{bound[1]}=={bound[2]}")
