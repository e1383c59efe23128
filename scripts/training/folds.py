"""The folds of the corpus. As a command, it is unweave with the weights that were trained without the pages' site:

python benchmarks/table.py CORPUS --tool "python scripts/training/folds.py FOLDER"
"""

import re
import sys
from hashlib import sha256
from pathlib import Path

FOLDS = 4
# Folders with one of these in their name are of one site, or of sites with one maker.
RELATED = re.compile(
    "amazon|ceramikaac|douban|elnorteno|hudsonvalley|imdb|jobs-cz|myanimelist|ozon|redash|-reference|tainan|wik|yahoo"
)


def family_of(site_name: str) -> str:
    found = RELATED.search(site_name)
    return found[0] if found else site_name


def fold_of(site_name: str, folds: int, salt: str = "") -> int:
    return int.from_bytes(sha256((salt + family_of(site_name)).encode()).digest()) % folds


def main() -> None:
    from unweave.__main__ import main as unweave

    folder = Path(sys.argv.pop(1))
    if sys.argv[1] == "learn":
        from unweave.auto.select import model

        site = next(Path(argument).parents[1] for argument in sys.argv if Path(argument).parent.name == "pages")
        model.WEIGHTS = folder / f"{fold_of(f'{site.parent.name}/{site.name}', FOLDS)}.json"
    unweave()


if __name__ == "__main__":
    main()
