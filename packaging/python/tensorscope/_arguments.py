"""Turns Python's values into the words of a command line."""
import os
from collections.abc import Iterable, Mapping

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]

# The options that take all their values in one word. The others are repeated.
_COMMA_LISTS = {"columns", "dates", "marks", "step-columns", "unique"}


def path_words(paths: Paths) -> list[str]:
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]
    return [os.path.join(os.curdir, name) if name.startswith("-") else name for name in names]


def option_words(options: Mapping[str, object]) -> list[str]:
    words = []
    for keyword, value in options.items():
        name = keyword.rstrip("_").replace("_", "-")  # "as" is written as_.
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            for text in _texts_of(name, value):
                # Joined, so that a value may start with a dash. An empty one cannot be.
                words += [f"--{name}={text}"] if text else [f"--{name}", ""]
    return words


def _texts_of(name: str, value: object) -> list[str]:
    if isinstance(value, (range, slice)) and name == "rows":
        if value.step not in (None, 1):
            raise ValueError("rows takes no step. Use where='row() % 2 == 0'.")
        return [f"{value.start or 0}:{'' if value.stop is None else value.stop}"]
    if isinstance(value, Mapping):
        return [f"{_text_of(key)}={_text_of(item)}" for key, item in value.items()]
    if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        items = [_text_of(value)]
    else:
        items = [_text_of(item) for item in value]
    if name not in _COMMA_LISTS:
        return items
    if not items:
        raise ValueError(f"{name} is empty. Leave it out, or give None.")
    return [",".join(item.replace("\\", "\\\\").replace(",", "\\,") for item in items)]


def _text_of(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)
