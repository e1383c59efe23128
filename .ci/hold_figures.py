"""Fail if the scorer's output, on standard input, is clearly below the figures in docs/quality.md."""

import json
import re
import sys
from pathlib import Path

HEADINGS = {"auto": "## Without labels", "teach": "## From examples"}
# One column lost on one site costs its set about this much.
TOLERANCE = 0.015


def recorded(mode: str) -> dict[str, float]:
    manual = (Path(__file__).parents[1] / "docs/quality.md").read_text("utf-8")
    section = manual.split(HEADINGS[mode])[1].split("\n## ")[0]
    return {name: float(f1) for name, f1 in re.findall(r"^\| `(\w+)` \| \d+ \| ([\d.]+) \|", section, re.MULTILINE)}


def main(mode: str) -> None:
    figures = recorded(mode)
    for name, measured in json.loads(sys.stdin.read().splitlines()[-1]).items():
        print(f"{mode} {name}: F1 {measured['f1']}, recorded {figures[name]}, {measured['errors']} errors")
        if measured["errors"] or measured["f1"] < figures[name] - TOLERANCE:
            sys.exit(f"The set {name} is worse than recorded.")


if __name__ == "__main__":
    main(sys.argv[1])
