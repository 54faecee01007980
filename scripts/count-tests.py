"""Prints how many test cases passed, failed and were skipped. Meson counts only whole programs."""

import json
import re
import sys
from collections import Counter

OUTCOMES = ("passed", "failed", "skipped")


def count_cases(output):
    """Reads the totals of tests/support/run.lua, of cmocka and of Node's test runner."""
    cases = Counter()
    for totals in re.findall(r"^(\d+) passed, (\d+) failed(?:, (\d+) skipped)?", output, re.M):
        cases.update({outcome: int(total or 0) for outcome, total in zip(OUTCOMES, totals)})
    for outcome, cmocka, node in zip(OUTCOMES, ("OK", "FAILED", "SKIPPED"), ("pass", "fail", "skipped")):
        cases[outcome] += len(set(re.findall(rf"^\[ +{cmocka} +\] (\w+)$", output, re.M)))
        cases[outcome] += sum(map(int, re.findall(rf"^[#ℹ] {node} (\d+)$", output, re.M)))
    return cases


total = Counter()
with open(sys.argv[1], encoding="utf-8") as log:
    for line in log:
        program = json.loads(line)
        found = count_cases(program.get("stdout", "") + program.get("stderr", ""))
        # A program that crashed, or that does not count its cases, counts as one.
        result = {"OK": "passed", "SKIP": "skipped"}.get(program["result"], "failed")
        found[result] = max(found[result], 1)
        total.update(found)
print(", ".join(f"{total[outcome]} {outcome}" for outcome in OUTCOMES))
