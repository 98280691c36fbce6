"""Files, folders, archives and uploads, all presented as lists of named files."""

import gzip
import io
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tarfile import TarError, TarFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from doubleread.errors import Place, Problem, SourceError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_FILES = 1_000_000
MAX_ZIP_DEPTH = 3
# Real exports shrink some tens of times. Small members may shrink as much as they like.
MAX_ZIP_RATIO = 200
_SMALL_MEMBER_BYTES = 20_000_000
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}
# Uploaded loose, these make sense only together.
_COMPANIONS = (".txt", ".ann", ".conf", ".con", ".ast", ".rel", ".knowtator.xml")
LOOSE_FILES = "upload"
_TAR = re.compile(r"(?<=.)\.(tar|tar\.gz|tgz)$", re.I)
# What Python's modules raise for a damaged archive.
_DAMAGE = (BadZipFile, TarError, zlib.error, EOFError, OSError, NotImplementedError, ValueError)
_UNPACK = "Unpack it and import the folder."


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: PurePosixPath  # starts with the source's own path; a zip counts as a folder
    size: int
    read: Callable[[], bytes]
    peek: Callable[[int], bytes] | None = None  # the first bytes, where that is cheaper
    encoding: str | None = None  # as the user named it

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def place(self, line: int = 0) -> Place:
        return Place(str(self.path), line)


@dataclass(frozen=True)
class Source:
    """A file, folder or zip that the user named."""

    path: PurePosixPath
    name: str  # the coder's name, if nothing else gives one
    files: tuple[SourceFile, ...]


def source_at(path: Path) -> Source:
    if not path.exists():
        raise _refusal(path, "There is no such file or folder.", "Check the path.")
    shown = _clean(path.as_posix())
    try:
        if path.is_dir():
            files = [_on_disk(file, _clean(file.as_posix())) for file in _walk(path)]
            return _source(shown, _clean(path.resolve().name).name, files)
        return _source(shown, stem(shown), [_on_disk(path, shown)])
    except OSError as error:
        raise _unreadable(error.filename or path, error) from error


def uploaded_sources(uploads: Iterable[tuple[str, bytes]]) -> list[Source]:
    """Each uploaded folder, zip or annotation file is a source; loose brat files are one."""
    contents: dict[PurePosixPath, list[bytes]] = {}
    for name, content in uploads:
        path = _clean(name)
        if len(path.parts) == 1 and path.name.lower().endswith(_COMPANIONS):
            path = LOOSE_FILES / path
        if path.parts and not any(map(_is_litter, path.parts)):
            contents.setdefault(path, []).append(content)
    groups: dict[tuple[PurePosixPath, str], list[SourceFile]] = {}
    for path, namesakes in contents.items():
        if len(path.parts) > 1:
            if len(set(namesakes)) > 1:
                remedy = "Give each coder's folder a name of its own, or zip each."
                raise _refusal(path, "Two different files were uploaded under this name.", remedy)
            top = PurePosixPath(path.parts[0])
            groups.setdefault((top, top.name), []).append(in_memory(path, namesakes[0]))
            continue
        for number, content in enumerate(namesakes, start=1):
            unique_path = f"{LOOSE_FILES} {number}" / path if len(namesakes) > 1 else path
            groups[unique_path, stem(path)] = [in_memory(unique_path, content)]
    return [_source(path, name, files) for (path, name), files in sorted(groups.items())]


def in_memory(path: PurePosixPath, content: bytes) -> SourceFile:
    return SourceFile(path, len(content), partial(bytes, content))


def stem(path: PurePosixPath) -> str:
    """The name without its suffix, of which .tar.gz is one."""
    return _TAR.sub("", path.name) if _TAR.search(path.name) else path.stem


def is_archive(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip" or bool(_TAR.search(path.name))


def _source(path: PurePosixPath, name: str, files: list[SourceFile]) -> Source:
    unpacked, size, seen = [], 0, 0
    for file in _unpacked(files, depth=0):
        if not is_archive(file.path):
            unpacked.append(file)
        size, seen = size + file.size, seen + 1
        if seen > MAX_FILES or size > MAX_UNPACKED_BYTES:
            limit = f"{MAX_FILES:,} files or {MAX_UNPACKED_BYTES // 10**9} GB"
            raise _refusal(path, f"It holds more than {limit}.", "Import it in parts.")
    return Source(path, name, tuple(sorted(unpacked, key=lambda file: file.path.parts)))


def _unpacked(files: Iterable[SourceFile], depth: int) -> Iterator[SourceFile]:
    for file in files:
        if file.size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 10**9} GB"
            raise _refusal(file.path, f"The file is larger than {limit}.", "Split it.")
        yield file  # a zip too, since it counts towards the limits
        if is_archive(file.path):
            if depth == MAX_ZIP_DEPTH:
                raise _refusal(file.path, "Zips are nested too deeply.", "Unpack them first.")
            members = _members(file) if file.suffix == ".zip" else _tar_members(file)
            yield from _unpacked(members, depth + 1)


def check_zip_member(member: ZipInfo, path: PurePosixPath) -> None:
    """Refuse, before any of it is unpacked, what could fill the memory."""
    if member.flag_bits & 1:
        raise _refusal(path, "The zip has a password.", _UNPACK)
    # Python unpacks the other methods without regard to the size that was asked for.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _refusal(path, "The zip is compressed in an unusual way.", _UNPACK)
    if member.file_size > max(_SMALL_MEMBER_BYTES, MAX_ZIP_RATIO * member.compress_size):
        what = f"It would unpack to more than {MAX_ZIP_RATIO} times its size."
        raise _refusal(path, what, "If you trust it, unpack it or save it as CSV yourself.")


def _members(file: SourceFile) -> Iterator[SourceFile]:
    """Members are read into memory and never written out, so their paths lead nowhere."""
    try:
        archive = ZipFile(io.BytesIO(file.read()))
    except _DAMAGE as error:
        raise _damaged_zip(file.path) from error
    for member in archive.infolist():
        parts = _inner_parts(_member_name(member))
        if parts and not member.filename.endswith(("/", "\\")):
            path = file.path.joinpath(*parts)
            check_zip_member(member, path)
            peek = partial(_read_member, archive, member, path)
            yield SourceFile(path, member.file_size, partial(peek, member.file_size + 1), peek)


def _tar_members(file: SourceFile) -> list[SourceFile]:
    """A tar has no index, so it is unpacked at once, and never beyond the limit."""
    limit = min(MAX_FILE_BYTES, max(_SMALL_MEMBER_BYTES, MAX_ZIP_RATIO * file.size))
    content, members = file.read(), []
    try:
        if content.startswith(b"\x1f\x8b"):  # some browsers unpack it and keep the name
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        if len(content) > limit:
            raise _refusal(file.path, "It would unpack to a great many times its size.", _UNPACK)
        for member in TarFile(fileobj=io.BytesIO(content)):
            if member.isdir() or not (parts := _inner_parts(member.name)):
                continue
            path = file.path.joinpath(*parts)
            if not member.isfile() or member.issparse():
                raise _refusal(path, "It is not an ordinary file.", _UNPACK)
            inside = content[member.offset_data : member.offset_data + member.size]
            members.append(in_memory(path, inside))
    except _DAMAGE as error:
        what = "The archive is damaged or of an unusual kind."
        raise _refusal(file.path, what, "Download or pack it again.") from error
    return members


def _inner_parts(name: str) -> list[str]:
    """A member's path inside its archive. Empty for litter."""
    parts = [part for part in _clean(name).parts if part not in ("/", "//", "..")]
    return [] if any(map(_is_litter, parts)) else parts


def _member_name(member: ZipInfo) -> str:
    """macOS writes UTF-8 names without setting the flag that says so."""
    if member.flag_bits & 0x800:
        return member.filename
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename


def _read_member(archive: ZipFile, member: ZipInfo, path: PurePosixPath, size: int) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(size)
    except _DAMAGE as error:
        raise _damaged_zip(path) from error


def _walk(folder: Path) -> Iterator[Path]:
    def stop(error: OSError) -> None:
        raise error

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=stop, followlinks=True):
        # A link that leads back up would never end.
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(f for f in folders if not _is_litter(f))
        if real not in seen:
            yield from (Path(parent, name) for name in names if not _is_litter(name))
        seen.add(real)


def _on_disk(file: Path, shown: PurePosixPath) -> SourceFile:
    def read(size: int = -1) -> bytes:
        try:
            with file.open("rb") as stream:
                return stream.read(size)
        except OSError as error:
            raise _unreadable(shown, error) from error

    size = file.stat().st_size
    if not file.is_file():  # a pipe or a device may never end, and cannot be read twice
        raise _refusal(shown, "It is not an ordinary file.", "Save its content in a file first.")
    return SourceFile(shown, size, read, read)


def _is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith((".", "~$"))


def _clean(name: str) -> PurePosixPath:
    """macOS spells accents in file names apart, and old zips from Windows use backslashes."""
    readable = name.encode("utf-8", "replace").decode("utf-8")
    return PurePosixPath(unicodedata.normalize("NFC", readable).replace("\\", "/"))


def _refusal(path: object, what: str, remedy: str) -> SourceError:
    return SourceError(Problem(Place(str(path)), what, remedy))


def _unreadable(path: object, error: OSError) -> SourceError:
    return _refusal(path, f"It cannot be read ({error.strerror}).", "Check its permissions.")


def _damaged_zip(path: PurePosixPath) -> SourceError:
    return _refusal(path, "The zip is damaged or of an unusual kind.", "Export or zip it again.")
