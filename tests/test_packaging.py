"""pyproject.toml and the two environment files describe the same environment."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# Under their PyPI names, conda-forge would add Qt and xarray.
CONDA_NAMES = {"matplotlib": "matplotlib-base", "arviz-stats": "arviz-stats-core"}


def conda_name(requirement):
    return re.sub(r"^[\w-]+", lambda name: CONDA_NAMES.get(name[0], name[0]), requirement)


@pytest.mark.parametrize(
    ("file", "extras"),
    [("environment.yml", [{"pip": ["-e .[test]"]}]), ("binder/environment.yml", [])],
)
def test_environment_file_follows_pyproject(file, extras):
    environment = yaml.safe_load((ROOT / file).read_text(encoding="utf-8"))
    packages = map(conda_name, PROJECT["dependencies"])
    assert environment["dependencies"] == ["python=3.13", *packages, "pip", *extras]
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_nothing_tells_a_reader_to_install_the_unrelated_package_named_mclib():
    folders = [".ci", "benchmarks", "binder", "docs", "mclib", "notebooks", "tests", "tools"]
    files = [*ROOT.glob("*"), *(path for name in folders for path in (ROOT / name).rglob("*"))]
    advice = re.compile(rb"pip3? install\s+mclib")
    assert [path for path in files if path.is_file() and advice.search(path.read_bytes())] == []


def test_only_a_lessons_explorers_and_exercises_share_a_file_name():
    names = Counter(path.stem for path in (ROOT / "mclib").rglob("*.py"))
    shared = {name for name, count in names.items() if count > 1}
    assert shared == {"__init__", "lesson32", "lesson33", "extras"}
