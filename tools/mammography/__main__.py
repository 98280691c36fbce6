"""Rewrite data/mammography: `python -m tools.mammography`."""

from tools.mammography.corpus import FOLDER, corpus_files


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, content in corpus_files().items():
        (FOLDER / name).write_bytes(content)
        print(f"Wrote {FOLDER / name}")


if __name__ == "__main__":
    main()
