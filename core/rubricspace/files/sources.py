"""From whatever the user gave (paths, folders, uploads, zips, pasted text) to a flat list of files."""

import io
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from rubricspace.errors import InputError
from rubricspace.files.limits import MAX_FILES, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, MB

_CLUTTER = (".", "~$", "~WR", "Icon\r", "__MACOSX", "Thumbs.db", "desktop.ini")
_UTF8_NAME = 0x800
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others unpack without regard to the stated size


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard. A bare `str` is a path."""

    text: str


Upload = tuple[str, bytes]
Source = str | Path | Upload | Pasted | Sequence[str | Path | Upload]


@dataclass(frozen=True)
class File:
    """A file that is opened only when it is read. `name` is its path inside the zip or folder."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, len(content), partial(io.BytesIO, content))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def head(self, size: int = 1024) -> bytes:
        with self.reading(), self.open() as handle:
            return handle.read(size)

    def content(self) -> bytes:
        check_size(self.name, self.size)
        return self.head(self.size)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn a parser's failure into a refusal. Damaged files raise errors of every kind, panics too."""
        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except UnicodeError:
            raise InputError(
                f"{self.name} has characters that do not fit its encoding. "
                "Choose another encoding, or save the file as UTF-8."
            ) from None
        except PermissionError:
            raise InputError(f"{self.name} cannot be opened. Close it and check its permissions.") from None
        except BaseException as error:
            raise InputError(
                f"{self.name} is damaged or locked with a password. Save or download it again."
            ) from error

    @contextmanager
    def text(self, encoding: str | None = None, newline: str | None = None) -> Iterator[IO[str]]:
        size = min(self.size, MAX_UPLOAD_BYTES)
        encoding = encoding or chardet.detect(self.head(size), max_bytes=size + 1)["encoding"]
        if encoding is None:
            raise InputError(f"{self.name} is not text. Save it as CSV, xlsx, docx, pdf or txt.")
        with self.reading(), self.open() as handle:
            try:
                decoded = io.TextIOWrapper(handle, encoding, newline=newline)
            except LookupError:
                raise InputError(f'There is no encoding "{encoding}". Try utf-8 or windows-1252.') from None
            yield decoded


def items_of(source: Source) -> list[str | Path | Upload]:
    """The paths and (name, bytes) pairs that were given."""
    if isinstance(source, Pasted):
        return [("Pasted text", source.text.encode(errors="replace"))]
    is_upload = isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes)
    return [source] if is_upload or isinstance(source, str | Path) else list(source)  # type: ignore[arg-type, list-item]


def gather(source: Source) -> list[list[File]]:
    """The files of each zip and folder, and then the loose ones, as separate groups."""
    items = items_of(source)
    groups, loose = [], []
    for item in items:
        if isinstance(item, str | Path) and _is_folder(item):
            groups.append(_walk(Path(item)))
        elif (file := _file(item)).suffix == ".zip" and (len(items) == 1 or _is_zip(file)):
            groups.append(_unzip(file))
        else:
            loose.append(file)
    groups = [group for group in [*groups, loose] if group]
    if not groups:
        raise InputError("There are no files to read. Choose a file, or a zip or folder that holds some.")
    if len(groups) > 1 or len(loose) > 1:
        check_total("The upload", [file.size for group in groups for file in group])
    return groups


def open_zip(file: File) -> zipfile.ZipFile:
    """A zip (or a docx, xlsx, odt or ods, which are zips) whose unpacked size is within the limits."""
    content = file.content()
    with file.reading():
        archive = zipfile.ZipFile(io.BytesIO(content))
    if any(member.compress_type not in _BOUNDED for member in archive.infolist()):
        raise InputError(f"{file.name} is packed in an unusual way. Unpack it, and zip the files again.")
    check_total(file.name, [member.file_size for member in archive.infolist() if not member.is_dir()])
    return archive


def _unzip(file: File) -> list[File]:
    """Zips inside it are opened too, one level deep: those of a class, or of a student."""
    files: list[File] = []
    for member in _members(file):
        try:
            files += (member.suffix == ".zip" and _members(member, f"{member.name}/")) or [member]
        except InputError:
            files.append(member)  # to be listed as unreadable
        if member.suffix == ".zip":
            check_total(file.name, [each.size for each in files])
    return files


def _members(file: File, folder: str = "") -> list[File]:
    archive = open_zip(file)
    members = [member for member in archive.infolist() if not member.is_dir()]
    files = [File(folder + _name(each), each.file_size, partial(archive.open, each)) for each in members]
    return [each for each in files if not _is_clutter(each.name)]


def _name(member: zipfile.ZipInfo) -> str:
    """`zipfile` takes a name of unstated encoding for cp437. macOS writes UTF-8, and Windows cp850."""
    name = member.filename
    if not (member.flag_bits & _UTF8_NAME or name.isascii()):
        raw = name.encode("cp437", errors="replace")
        found = chardet.detect(raw, include_encodings=["utf-8", "cp850"], no_match_encoding="cp850")
        name = raw.decode(str(found["encoding"]), errors="replace")
    return _tidy_name(name.replace("\\", "/"))


def _tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _is_clutter(name: str) -> bool:
    return any(part.startswith(_CLUTTER) and part != ".." for part in PurePosixPath(name).parts)


def _is_folder(path: str | Path) -> bool:
    try:
        return Path(path).is_dir()
    except OSError:
        return False


def _is_zip(file: File) -> bool:
    with file.reading(), file.open() as handle:
        return zipfile.is_zipfile(handle)


def _walk(folder: Path) -> list[File]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    found = sorted(islice((name for name in names if not _is_clutter(name)), MAX_FILES + 1))
    files = [_on_disk(folder / name, name) for name in found]
    check_total(folder.name, [file.size for file in files])
    return files


def _file(item: object) -> File:
    match item:
        case str() | Path():
            return _on_disk(Path(item), Path(item).name)
        case (str() as name, bytes() as content):
            check_size(name, len(content))
            return File.of(_tidy_name(name), content)
    raise InputError(f"Cannot read a {type(item).__name__}. Give a path, or a (file name, bytes) pair.")


def _on_disk(path: Path, name: str) -> File:
    try:
        if not path.is_file():  # a pipe can be read only once
            with path.open("rb") as handle:
                return _file((name, handle.read(MAX_UPLOAD_BYTES + 1)))
        return File(_tidy_name(name), path.stat().st_size, lambda: path.open("rb"))
    except OSError as error:
        raise InputError(f"Cannot open {str(path)[:200]}: {error.strerror}. Check the path.") from None


def check_size(name: str, size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_UPLOAD_BYTES // MB} MB. Split it into parts.")


def check_total(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise InputError(f"{name} holds more than {MAX_FILES:,} files, the limit. Split it into parts.")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to {sum(sizes) / MB:,.0f} MB and the limit is {MAX_UNPACKED_BYTES // MB} MB. "
            "Split it into parts."
        )
