"""Runs tscope, and sees to it that it ends."""
import shutil
import subprocess
import tempfile
import warnings
import weakref
from pathlib import Path
from typing import IO

from ._errors import DamageError, DataWarning, Error

_FINE, _FAULTY = 0, 1


def find_program(name: str) -> str:
    """The one that came with this package, or else the one on PATH."""
    found = shutil.which(name, path=Path(__file__).parent / "bin") or shutil.which(name)
    if not found:
        raise Error(f"{name} is not on PATH. Install Tensorscope, or add the folder that has it.")
    return found


def _end(process: "subprocess.Popen[bytes]", *files: IO[bytes]) -> None:
    process.kill()
    process.wait()
    for file in files:
        file.close()


class Run:
    """One run of tscope. It is ended when this object goes, at the latest."""

    def __init__(self, words: list[str]) -> None:
        program = find_program("tscope")
        self._messages = tempfile.TemporaryFile()  # A pipe could fill up while only the output is being read.
        self._process = subprocess.Popen([program, *words], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                         stderr=self._messages)
        assert self._process.stdout is not None
        self.output = self._process.stdout
        self.end = weakref.finalize(self, _end, self._process, self.output, self._messages)

    def finish(self, accepts_faults: bool = False) -> None:
        """Waits for the end, and raises or warns of what tscope has said."""
        try:
            self.output.read()
            status = self._process.wait()
            self._messages.seek(0)
            lines = self._messages.read().decode(errors="replace").splitlines()
        finally:
            self.end()
        message = "\n".join(line.removeprefix("tscope: ") for line in lines)
        if status == _FAULTY and not accepts_faults:
            raise DamageError(message)
        if status not in (_FINE, _FAULTY):
            raise Error(message if status > 0 else f"tscope was ended by signal {-status}. {message}".strip())
        if message:
            warnings.warn(message, DataWarning, stacklevel=3)
