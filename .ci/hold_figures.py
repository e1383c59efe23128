"""Fail if a scorer's output, on standard input, is clearly below figures.json. With --record, write it there instead.

The model was trained on these sites, so the figures only guard against regressions. docs/quality.md has the real ones.
"""

import json
import sys
from pathlib import Path

FIGURES = Path(__file__).with_name("figures.json")
HELD = ("f1", "table", "found")
# One column lost on one site costs a small set about this much.
TOLERANCE = 0.02


def main(scorer: str, *options: str) -> None:
    measured = json.loads(sys.stdin.read().splitlines()[-1])
    recorded = json.loads(FIGURES.read_text("utf-8"))
    if "--record" in options:
        recorded[scorer] = {name: {key: own[key] for key in HELD if key in own} for name, own in measured.items()}
        FIGURES.write_text(json.dumps(recorded, indent=2) + "\n", "utf-8")
    for name, own in measured.items():
        figures = recorded[scorer].get(name, {})
        print(
            scorer, name, *(f"{key} {own[key]} (recorded {figures[key]})" for key in figures), f"{own['errors']} errors"
        )
        if own["errors"] or any(own[key] < figure - TOLERANCE for key, figure in figures.items()):
            sys.exit(f"The set {name} is worse than recorded.")


if __name__ == "__main__":
    main(*sys.argv[1:])
