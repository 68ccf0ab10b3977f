#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Count the test cases in Meson's testlog.json files.

A case that ran in several builds counts once, and fails if it failed in any.
"""
import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

SKIPPED, PASSED, FAILED = range(3)
TAP_LINE = re.compile(r"^(ok|not ok) (\d*) *(\S*).*?(# SKIP.*)?$", re.M)
OUTCOMES = {"OK": PASSED, "EXPECTEDFAIL": PASSED, "SKIP": SKIPPED}
LAST_LINES = 20


def cases(program: dict[str, Any]) -> Iterator[tuple[str, int]]:
    found = {}
    for verdict, number, name, skip in TAP_LINE.findall(program["stdout"]):
        outcome = SKIPPED if skip else PASSED if verdict == "ok" else FAILED
        found[f"{program['name']} {name or number}"] = outcome
    # A crash or a leak fails the program without failing one of its cases.
    overall = OUTCOMES.get(program["result"], FAILED)
    if not found or (overall == FAILED and FAILED not in found.values()):
        found[program["name"]] = overall
    yield from found.items()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    parser.add_argument("--failed", action="append", default=[],
                        metavar="STEP", help="a step that failed as a whole")
    options = parser.parse_args()

    outcomes = dict.fromkeys(options.failed, FAILED)
    for log in options.logs:
        for line in log.read_text(errors="replace").splitlines():
            program = json.loads(line)
            if program["result"] not in OUTCOMES:
                print(f"--- {program['name']} in {log}, last words:",
                      *program.get("stderr", "").splitlines()[-LAST_LINES:], sep="\n")
            for name, outcome in cases(program):
                outcomes[name] = max(outcome, outcomes.get(name, SKIPPED))

    for name, outcome in outcomes.items():
        if outcome == FAILED:
            print("FAILED:", name)
    counts = Counter(outcomes.values())
    skipped = f", {counts[SKIPPED]} skipped" if counts[SKIPPED] else ""
    print(f"{counts[PASSED]} passed, {counts[FAILED]} failed{skipped}")
    return 1 if counts[FAILED] or not counts[PASSED] else 0


if __name__ == "__main__":
    sys.exit(main())
