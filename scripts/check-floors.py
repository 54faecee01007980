#!/usr/bin/env python3
"""Fails if a folder of src/ includes a header of a folder above it."""

import re
import sys
from pathlib import Path

FLOORS = "base expr board tree walk shortcuts kinds agent world reload save".split()
ROOT = Path(__file__).resolve().parent.parent


def faults(path):
    name, folder = path.relative_to(ROOT).as_posix(), path.parent.name
    if folder not in FLOORS:
        yield f"{name}: its folder has no floor; add one in scripts/check-floors.py"
        return
    allowed = FLOORS[: FLOORS.index(folder) + 1] + ["tickwood"]
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        found = re.match(r'\s*#\s*include\s*"([^/"]+)/', line)
        if found and found[1] not in allowed:
            yield f"{name}:{number}: {found[1]}/ is not below {folder}/; move what is needed down"


if __name__ == "__main__":
    sources = sorted((ROOT / "src").glob("*/*.[ch]"))
    sys.exit("\n".join(fault for path in sources for fault in faults(path)) or None)
