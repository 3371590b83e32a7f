"""The three ways to install, each run outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT

SHIPPED = ("grader", "reference", "templates", "submissions")


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The tracked files as a new repository, without links, as on Windows."""
    folder = tmp_path_factory.mktemp("clone")
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        if (ROOT / name).is_file() and not (ROOT / name).is_symlink():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=x",
        "-c",
        "user.email=x@example.org",
        "commit",
        "-qm",
        "x",
        cwd=folder,
    )
    return folder


def install(source, target):
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--no-compile")
    run(sys.executable, "-m", "pip", "install", "-q", *options, "--target", target, source)
    return {
        str(path.relative_to(target)) for path in (target / "grader").rglob("*") if path.is_file()
    }


def shipped_files(clone):
    return {
        str(path.relative_to(clone)) if top == "grader" else f"grader/{path.relative_to(clone)}"
        for top in SHIPPED
        for path in (clone / top).rglob("*")
        if path.is_file()
    }


@pytest.mark.parametrize("scheme", ["", "git+file://"])
def test_every_file_is_installed(scheme, clone, tmp_path):
    assert install(f"{scheme}{clone}", tmp_path) == shipped_files(clone)


def test_a_wheel_has_one_name_and_runs_the_demo(clone, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, clone)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}
    assert install(wheel, tmp_path / "site") == shipped_files(clone)
    installed = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    where = run(
        sys.executable, "-c", "import grader.reference as r; print(r.__file__)", **installed
    )
    assert where.startswith(str(tmp_path / "site"))
    run(sys.executable, "-m", "grader", "demo", "sample", **installed)
    assert list((tmp_path / "sample").rglob("*.pdf"))
