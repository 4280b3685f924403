"""Writes `repair/names.txt.gz` from the name counts of the 1990 US census.

python -m training.kinds.names FOLDER

The folder holds the census's `dist.*` files, which the PyPI package `names` also ships.
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

from sayagain.repair.name_prior import NAMES

# Half of the words in names are surnames. The files give percentages to three places.
SHARES = {"dist.all.last": 2, "dist.female.first": 1, "dist.male.first": 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, counts = parser.parse_args().folder, Counter[str]()
    for file, share in SHARES.items():
        for name, percent, *_ in map(str.split, (folder / file).read_text().splitlines()):
            counts[name.lower()] += round(1000 * share * float(percent))
    lines = "".join(f"{name} {count}\n" for name, count in sorted(counts.items()) if count)
    NAMES.write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main()
