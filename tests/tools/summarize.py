"""Adds up JUnit reports, and ends with the line "N passed, N failed".

Usage: summarize.py FOLDER STATUS
STATUS is nonzero if a test runner failed: a crash leaves no report, and must still count.
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def main(folder: str, status: str) -> int:
    counts: Counter[str] = Counter()
    for report in sorted(Path(folder).glob("*.xml")):
        for case in ElementTree.parse(report).iter("testcase"):
            tags = {child.tag for child in case}
            outcome = "passed"
            if tags & {"failure", "error", "skipped"}:
                outcome = "failed" if tags & {"failure", "error"} else "skipped"
                print(f"{outcome}: {report.stem} {case.get('classname')}.{case.get('name')}")
            counts[outcome] += 1
    failed = max(counts["failed"], int(status != "0"))
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {failed} failed{skipped}")
    return int(failed > 0 or counts["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
