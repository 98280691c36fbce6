"""The process that computes figures ahead for `remembering`. It ends when its reader does."""

import os
import pickle
import sys


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    for compute, *arguments in pickle.load(sys.stdin.buffer):
        pickle.dump(pickle.dumps(compute(*arguments)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
