"""The functions of the package."""
import json
import subprocess
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow

from ._arguments import Paths, option_words, path_words
from ._errors import Error
from ._process import Run, find_program


def read(path: Paths, *, columns: Iterable[str] | None = None, where: str | None = None, split: str | None = None,
         **options: object) -> pyarrow.RecordBatchReader:
    """The records as a stream of Arrow batches.

    Damage raises DamageError. With skip_damaged=True, what is intact is read and a warning lists the rest.
    """
    chosen: dict[str, object] = {"columns": columns, "where": where, "split": split, **options}
    run = Run(["export", "--format=arrow", "--output=-", *option_words(chosen), *path_words(path)])
    try:
        stream = pyarrow.ipc.open_stream(run.output)
    except (pyarrow.ArrowException, OSError) as error:
        run.finish()
        raise Error(f"tscope gave no Arrow stream: {error}") from error
    except BaseException:
        run.end()
        raise
    return pyarrow.RecordBatchReader.from_batches(stream.schema, _batches_of(stream, run))


def _batches_of(stream: pyarrow.RecordBatchReader, run: Run) -> Iterator[pyarrow.RecordBatch]:
    """A stream that is cut between two batches looks whole, so the exit status has the last word."""
    try:
        yield from stream
    except (pyarrow.ArrowException, OSError):
        run.finish()
        raise
    else:
        run.finish()
    finally:
        run.end()


def stats(path: Paths, *, skip_damaged: bool = False, **options: object) -> dict[str, Any]:
    """The figures of each column or tensor, as `tscope stats --json` gives them."""
    return _report("stats", path, options, accepts_faults=skip_damaged)


def check(path: Paths, **options: object) -> dict[str, Any]:
    """What is wrong with the data, as `tscope check --json` gives it. Findings and damage are its result."""
    return _report("check", path, options, accepts_faults=True)


def _report(command: str, path: Paths, options: dict[str, object], accepts_faults: bool) -> dict[str, Any]:
    run = Run([command, "--json", *option_words(options), *path_words(path)])
    try:
        text = run.output.read()
        run.finish(accepts_faults and bool(text))
    finally:
        run.end()
    report: dict[str, Any] = json.loads(text)
    return report


def show(path: Paths, **options: object) -> "subprocess.Popen[bytes]":
    """Opens the window and returns at once. The window outlives this program, unless its process is ended."""
    return subprocess.Popen([find_program("tensorscope"), *option_words(options), *path_words(path)],
                            stdin=subprocess.DEVNULL, start_new_session=True)
