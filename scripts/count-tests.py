"""Prints how many test cases passed and failed. Meson itself counts only whole programs."""

import json
import re
import sys

passed = failed = 0
with open(sys.argv[1], encoding="utf-8") as log:
    for line in log:
        program = json.loads(line)
        output = program.get("stdout", "") + program.get("stderr", "")
        totals = re.findall(r"^(\d+) passed, (\d+) failed", output, re.MULTILINE)
        good = sum(int(total[0]) for total in totals) + output.count("[       OK ]")
        bad = sum(int(total[1]) for total in totals)
        bad += len(set(re.findall(r"^\[  FAILED  \] (\w+)$", output, re.MULTILINE)))
        # A program that crashed, or that does not count its cases, counts as one.
        if program["result"] == "OK":
            good = max(good, 1)
        elif program["result"] != "SKIP":
            bad = max(bad, 1)
        passed += good
        failed += bad
print(f"{passed} passed, {failed} failed")
