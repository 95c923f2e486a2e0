"""`deskbell doctor`"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator

from appliance.cli.checkup.examination import examine
from appliance.cli.checkup.findings import Finding
from appliance.cli.terminal import show

_MARKS = {"ok": "ok", "warning": "WARN", "failure": "FAIL", "skipped": "-"}
_INDENT = " " * 16


def run(args: argparse.Namespace) -> None:
    findings = examine(args.config, args.data)
    if args.json:
        for finding in findings:
            print(json.dumps(finding._asdict()))
    else:
        show(_describe(findings))
    if any(finding.state == "failure" for finding in findings):
        sys.stdout.flush()
        sys.exit(1)


def _describe(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        first, *rest = ": ".join(filter(None, (finding.subject, finding.detail))).splitlines() or [""]
        yield f"{_MARKS[finding.state]:6}{finding.check:10}{first}"
        yield from (_INDENT + line for line in rest)
        if finding.remedy:
            yield f"{_INDENT}-> {finding.remedy}"
    counts = Counter(finding.state for finding in findings)
    yield ""
    yield f"Failures: {counts['failure']}. Warnings: {counts['warning']}."
