"""The vectors of a project's texts: from its cache, or else from the encoder."""

import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError
from doubleread.pool import cores
from doubleread.store import connection, documents, vector_cache
from doubleread.taggers.features import Features, Vectors
from doubleread.taggers.pretrained import Encoder
from doubleread.taggers.token_context import in_context
from doubleread.values import replace
from doubleread.workflows.jobs.progress import Progress

if TYPE_CHECKING:
    from doubleread.taggers.token_vectors import Transformer

MOST_TOKENS = 2_000_000  # whose vectors are held at once
_SAVE_SECONDS = 5


def check_size(tokens: int) -> None:
    if tokens > MOST_TOKENS:
        raise DoublereadError(
            f"The learner “encoder” takes up to {MOST_TOKENS:,} words, and these documents have "
            f"{tokens:,}. Leave some out with the project’s filter, or use another learner."
        )


def with_vectors(
    features: Features,
    texts: Sequence[str],
    encoder: Encoder,
    project: Path | None,
    progress: Progress,
    jobs: int | None = None,
) -> Features:
    """`features` are those of the texts. Without a project, nothing is written to disk."""
    starts = features.starts
    check_size(int(starts[-1]))
    places: dict[str, list[int]] = {}
    for i, text in enumerate(texts):
        places.setdefault(text, []).append(i)
    vectors: Vectors | None = None
    with closing(_encoded(list(places), encoder, project, progress, jobs or cores())) as encoded:
        for text, content in encoded:
            if not (tokens := tokenize(text)):
                continue
            own = np.frombuffer(content, "<f2").reshape(len(tokens), -1)
            described = in_context(own, text, tokens)
            if vectors is None:
                vectors = np.empty((starts[-1], described.shape[1]), np.float16)
            for i in places[text]:
                vectors[starts[i] : starts[i + 1]] = described
    return replace(features, vectors=np.empty((0, 0), np.float16) if vectors is None else vectors)


def _encoded(
    texts: Sequence[str], encoder: Encoder, project: Path | None, progress: Progress, jobs: int
) -> Generator[tuple[str, bytes], None, None]:
    """In any order. What is new is saved as it comes, so a cancelled run has not been in vain."""
    digest, missing = encoder.digest, {vector_cache.key_of(text): text for text in texts}
    for key, content in vector_cache.stored(project, digest, list(missing)) if project else ():
        yield missing.pop(key), content
    if not missing:
        return
    progress(f"Loading {encoder.title}", 0)
    tokenized = ((text, tokenize(text)) for text in missing.values())
    unsaved: dict[str, bytes] = {}
    saved_at, total, done = time.monotonic(), sum(map(len, missing.values())), 0
    with ExitStack() as ending:
        if project:
            ending.callback(_drop_departed, project)
        arriving = ending.enter_context(closing(_loaded(encoder, digest).vectors(tokenized, jobs)))
        for count, (key, own) in enumerate(zip(missing, arriving, strict=True), start=1):
            unsaved[key] = content = own.astype("<f2").tobytes()
            if count == len(missing) or time.monotonic() > saved_at + _SAVE_SECONDS:
                if project:
                    vector_cache.add(project, digest, unsaved)
                unsaved, saved_at = {}, time.monotonic()
            done += len(missing[key])
            progress(f"Encoding the texts: {count:,} of {len(missing):,}", done / max(total, 1))
            yield missing[key], content


def _drop_departed(project: Path) -> None:
    """An import may have been undone while its texts were being encoded."""
    with connection.reading(project) as db:
        vector_cache.keep_only(project, documents.texts(db))


@lru_cache(maxsize=1)
def _loaded(encoder: Encoder, digest: str) -> "Transformer":
    """PyTorch takes seconds to import, which a run on encoded texts is spared."""
    from doubleread.taggers.token_vectors import Transformer

    return Transformer(encoder)
