"""Train the model that selects and names columns, and score it cross-validated by site. docs/model.md explains it.

python scripts/train_model.py CORPUS                  write the weights that the package ships
python scripts/train_model.py CORPUS --folds FOLDER   also train without each fold of sites, and score that fold
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing import get_context
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "benchmarks"))

import msgspec  # noqa: E402
from gold import site_folders  # noqa: E402
from training.fitting import fit  # noqa: E402
from training.folds import FOLDS, fold_of  # noqa: E402
from training.sites import Site, corpus_site, invented_site  # noqa: E402

from unweave.auto.select.features import add_features  # noqa: E402
from unweave.features.memory import learning_memory  # noqa: E402

WEIGHTS = ROOT / "src/unweave/auto/select/weights.json"
# A new user tries three pages, or one that holds a list, so each site is also learned from so few.
SAMPLES = (None, 3, 1)
INVENTED_SITES = 400

_sites: Sequence[Site] = ()


def train(fold: int | None, path: Path) -> None:
    with learning_memory():
        for site in _sites:
            add_features(site.pages)
        model = fit([site for site in _sites if not site.is_real or fold_of(site.name, FOLDS) != fold])
    path.write_bytes(msgspec.json.encode(model) + b"\n")


def main() -> None:
    global _sites
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="where to keep the weights of each fold")
    args = parser.parse_args()
    # Forked workers share the sites, which would take long to send to them.
    processes = get_context("fork")
    with processes.Pool() as pool:
        real = pool.starmap(corpus_site, [(each, most) for each in site_folders(args.corpus) for most in SAMPLES], 1)
        _sites = [*filter(None, real), *pool.map(invented_site, range(INVENTED_SITES))]
    jobs: list[tuple[int | None, Path]] = [(None, WEIGHTS)]
    if args.folds:
        args.folds.mkdir(exist_ok=True)
        jobs += [(fold, args.folds / f"{fold}.json") for fold in range(FOLDS)]
    with processes.Pool(maxtasksperchild=1) as pool:
        pool.starmap(train, jobs, 1)
    if args.folds:
        tool = shlex.join([sys.executable, str(ROOT / "scripts/training/folds.py"), str(args.folds.resolve())])
        subprocess.run([sys.executable, ROOT / "benchmarks/table.py", args.corpus, "--tool", tool], check=True)


if __name__ == "__main__":
    main()
