"""Usage: check.py BUILD_FOLDER

Installs Tickwood, and runs lua-language-server on a user's project with the manual's settings.
A line that ends in `-- flagged: CODE` must get that diagnostic, and no other line may get any.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def install(build, folder):
    command = ["meson", "install", "-C", build, "--destdir", folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return next(folder.glob("**/tickwood/init.lua")).parent.parent


def make_project(project, library):
    project.mkdir()
    for path in HERE.glob("*.lua"):
        shutil.copy(path, project)
    manual = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    settings = json.loads(re.search(r"```json\n(.*?)```", manual, re.S)[1])
    settings["workspace.library"][0] = str(library)
    (project / ".luarc.json").write_text(json.dumps(settings), encoding="utf-8")


def diagnose(project, scratch):
    report = scratch / "report.json"
    command = ["lua-language-server", "--check", project, "--checklevel", "Warning"]
    command += ["--check_format", "json", "--check_out_path", report]
    command += ["--logpath", scratch, "--metapath", scratch / "meta"]
    subprocess.run(command, check=False, stdout=subprocess.DEVNULL)
    found = json.loads(report.read_text(encoding="utf-8")) or {}
    return {
        (Path(uri).name, item["range"]["start"]["line"] + 1, item["code"]): item["message"]
        for uri, items in found.items()
        for item in items
    }


def expectations(project):
    return {
        (path.name, number, match[1])
        for path in project.glob("*.lua")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if (match := re.search(r"-- flagged: (\S+)$", line))
    }


def main(build):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        project = scratch / "project"
        make_project(project, install(build, scratch / "installed"))
        found, expected = diagnose(project, scratch), expectations(project)
    for place in sorted(found.keys() - expected):
        print("%s:%d: unexpected %s:" % place, found[place])
    for place in sorted(expected - found.keys()):
        print("%s:%d: not flagged as %s" % place)
    print(f"{len(expected & found.keys())} of {len(expected)} mistakes flagged")
    return found.keys() != expected


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
