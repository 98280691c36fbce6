"""Rewrite data/risk: `python -m tools.risk`. Given a folder, write the i2b2 forms there instead."""

import sys
from pathlib import Path

from tools.risk.corpus import FOLDER, corpus_files, draw_corpus
from tools.risk.i2b2 import write_archives


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    if sys.argv[1:]:
        write_archives(draw_corpus(), folder)
    else:
        for name, content in corpus_files().items():
            (folder / name).write_bytes(content)
    print(f"Wrote synthetic notes to {folder}")


if __name__ == "__main__":
    main()
