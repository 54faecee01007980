"""Usage: schema_test.py CASES

The schema must accept exactly the files that the loader does. CASES prints the loader's verdicts.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from jsonschema import Draft7Validator


def main(cases):
    root = Path(os.environ["TICKWOOD_SOURCE"])
    schema = json.loads((root / "lua/json/tree.schema.json").read_text(encoding="utf-8"))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    validator.validate(json.loads((root / "examples/json/miner.json").read_text(encoding="utf-8")))

    output = subprocess.check_output([os.environ["TICKWOOD_LUA"], cases], encoding="utf-8")
    verdicts = [line.split(" ", 1) for line in output.splitlines()]
    assert {verdict for verdict, _ in verdicts} == {"loads", "refused"}
    differences = [
        f"the schema disagrees: {verdict} {text}"
        for verdict, text in verdicts
        if validator.is_valid(json.loads(text)) != (verdict == "loads")
    ]
    print(*differences, f"{len(verdicts)} files, {len(differences)} differences", sep="\n")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
