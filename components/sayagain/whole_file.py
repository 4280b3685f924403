"""Output files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from sayagain.errors import InputError


def refuse_overwriting(output: Path, others: Iterable[str | Path | None]) -> None:
    if output.resolve() in {Path(other).resolve() for other in others if other}:
        raise InputError(f"{output}: this output would overwrite an input or another output")


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Writes beside `path`, and takes its place only if the block ends without an error."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is not a plain file")
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        file = draft.open("wb")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            _put_on_disk(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Changes every file or none: all drafts are on disk before the first takes its place."""
    try:
        with ExitStack() as drafts:
            for path, content in contents.items():
                file = drafts.enter_context(whole_file(path))
                file.write(content)
                _put_on_disk(file)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _put_on_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
