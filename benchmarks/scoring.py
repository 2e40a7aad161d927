"""`coreflib score` as a whole process: against scorch on LitBank, and on one huge document.

scorch is installed in a temporary environment, unless SCORCH_PYTHON names a Python that has it.
Times are CPU times, which suffer least from whatever else the machine is doing.
"""

import compileall
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import Finding, coreflib
from coreflib import Document, Mention, formats, load

MENTIONS = 50_000


def score_litbank() -> Iterator[Finding]:
    """All 100 documents, with and without errors. scorch must first convert both files."""
    compileall.compile_dir(Path(formats.__file__).parents[1], quiet=1)  # as pip does for scorch
    keys, chance = load("litbank"), random.Random(0)
    responses = {"itself": keys, "errors": [_spoilt(document, chance) for document in keys]}
    with TemporaryDirectory() as folder:
        python = os.environ.get("SCORCH_PYTHON") or _install(Path(folder))
        key = Path(folder) / "key.conll"
        key.write_text(formats.write(keys, "conll"), encoding="utf-8")
        for name, documents in responses.items():
            response = key.with_stem(name)
            response.write_text(formats.write(documents, "conll"), encoding="utf-8")
            runs = (
                partial(coreflib, "score", key, response),
                partial(_scorch, python, key, response),
            )
            rounds = [[_cpu_seconds(run) for run in runs] for _ in range(5)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            what = f"LitBank, {name}: {ours:.2f} s, scorch {theirs:.2f} s"
            yield Finding(what, theirs / ours, "≥", 2, "×")


def score_huge_document() -> Iterator[Finding]:
    """Each shape gives the chain of the n-th mention, in the key and in the response."""
    chance = random.Random(0)

    def among(chains: int) -> Callable[[int], int]:
        return lambda n: chance.randrange(chains)

    shapes: dict[str, tuple[Callable[[int], int], Callable[[int], int]]] = {
        "a tenth misplaced": (lambda n: n // 10, lambda n: n // 10 if n % 10 else among(5000)(n)),
        "one chain": (lambda n: 0, lambda n: 0),
        "all singletons": (lambda n: n, lambda n: n),
        "singletons as one": (lambda n: n, lambda n: 0),
        "200 tangled": (among(200), among(200)),
        "5,000 tangled": (among(5000), among(5000)),
        "15,000 tangled": (among(15_000), among(15_000)),
    }
    for shape, labellings in shapes.items():
        with TemporaryDirectory() as folder:
            paths = [Path(folder) / name for name in ("key.conll", "response.conll")]
            for path, chain_of in zip(paths, labellings, strict=True):
                path.write_text(_huge_document(chain_of), encoding="utf-8")
            started = _children_seconds()
            gigabytes = coreflib("score", *paths).gigabytes
        yield Finding(f"50,000 mentions, {shape}", _children_seconds() - started, "≤", 10, "s")
        yield Finding(f"50,000 mentions, {shape}: memory", gigabytes, "≤", 1, "GB")


def _spoilt(key: Document, chance: random.Random) -> Document:
    """A tenth of the mentions are lost, and a fifth go to some other chain, old or new."""
    chains: list[list[Mention]] = [[] for _ in range(len(key.chains) * 5 // 4)]
    for index, chain in enumerate(key.chains):
        for mention in chain:
            if (luck := chance.random()) > 0.1:
                chains[index if luck > 0.3 else chance.randrange(len(chains))].append(mention)
    return key.with_chains(chains)


def _huge_document(chain_of: Callable[[int], int]) -> str:
    """Sentences of four words, each with one mention."""
    row = "book\t0\t{}\tword\t-\t*\t-\t-\t-\t-\t*\t{}\n"
    sentences = (
        "".join(row.format(at, cell) for at, cell in enumerate([f"({chain}", f"{chain})", *"--"]))
        for chain in map(chain_of, range(MENTIONS))
    )
    return "\n".join(["#begin document (book); part 000", *sentences, "#end document\n"])


def _install(folder: Path) -> str:
    python = str(folder / "venv" / "bin" / "python")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "scorch"], check=True)
    return python


def _scorch(python: str, *files: Path) -> None:
    folders = [file.with_suffix("") for file in files]
    for file, folder in zip(files, folders, strict=True):
        folder.mkdir(exist_ok=True)
        subprocess.run([python, "-m", "scorch.conll", file, folder], check=True)
    subprocess.run([python, "-m", "scorch.main", *folders], check=True, capture_output=True)


def _cpu_seconds(run: Callable[[], object]) -> float:
    started = _children_seconds()
    run()
    return _children_seconds() - started


def _children_seconds() -> float:
    if sys.platform == "win32":
        sys.exit("This benchmark needs Linux or macOS.")
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


BENCHMARKS = [score_litbank, score_huge_document]
