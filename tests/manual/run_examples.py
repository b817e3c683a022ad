#!/usr/bin/env python3
"""Runs the console examples of README.md and docs/*.md, and fails where their output is not what the page shows.

Usage: run_examples.py PATH_TO_TSCOPE

In a ```console block, a line that starts with "$ " is a Bash command, continued by a trailing backslash. The lines up
to the next command are its standard output and standard error together, and a line of just "..." stands for any
number of lines. The commands of one page run in order in one fresh copy of the samples, and $? carries over.
"""

import dataclasses
import difflib
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
WILDCARD = "..."
TIMEOUT_SECONDS = 120


@dataclasses.dataclass
class Example:
    line: int
    command: str
    expected: list = dataclasses.field(default_factory=list)


def read_examples(page):
    examples = []
    in_block = False
    current = None
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("```"):
            in_block = line.rstrip() == "```console"
            current = None
        elif not in_block:
            continue
        elif current and current.command.endswith("\\"):
            current.command += "\n" + line
        elif line.startswith("$ "):
            current = Example(number, line[2:])
            examples.append(current)
        elif current:
            current.expected.append(line.rstrip())
        else:
            sys.exit(f"{page}:{number}: a console block must start with a command")
    return examples


def run_examples(examples, tscope):
    """Yields each example with the lines that it printed."""
    with tempfile.TemporaryDirectory(prefix="tensorscope-manual-") as name:
        scratch = pathlib.Path(name)
        samples = shutil.copytree(ROOT / "resources" / "samples", scratch / "samples")
        (scratch / "bin").mkdir()
        (scratch / "bin" / "tscope").symlink_to(tscope)
        environment = dict(os.environ, PATH=f"{scratch / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
                           XDG_CACHE_HOME=str(scratch / "cache"), LC_ALL="C.UTF-8")
        status = 0
        for example in examples:
            result = subprocess.run(["bash", "-c", f"(exit {status}); {example.command}"], cwd=samples,
                                    env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT, timeout=TIMEOUT_SECONDS, check=False)
            status = result.returncode if result.returncode >= 0 else 128 - result.returncode
            printed = [line.rstrip() for line in result.stdout.decode("utf-8", "replace").splitlines()]
            # tscope's statuses end at 2. A crash must not pass for a command that prints nothing, or for a wildcard.
            if status > 2:
                sys.exit("\n".join([f"$ {example.command}", *printed, f"ended with status {status}"]))
            yield example, printed


def matches(expected, printed):
    pattern = "".join(r"(?:.*\n)*?" if line == WILDCARD else re.escape(line) + r"\n" for line in expected)
    return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    tscope = pathlib.Path(sys.argv[1]).resolve()
    if not tscope.is_file():
        sys.exit(f"{tscope}: no such program")

    total = failures = 0
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        for example, printed in run_examples(read_examples(page), tscope):
            total += 1
            if not matches(example.expected, printed):
                failures += 1
                print(f"{page.relative_to(ROOT)}:{example.line}: $ {example.command}")
                print(*difflib.unified_diff(example.expected, printed, "the page", "the program", lineterm=""),
                      sep="\n")
    if total == 0:
        sys.exit("No console examples were found.")
    print(f"{total - failures} of {total} examples print what the manual shows.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
