"""Which files of a user's folder are documents, and which split each belongs to."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from coreflib.document import Document
from coreflib.errors import CoreflibError, CoreflibWarning, FormatError
from coreflib.files import read_text
from coreflib.formats import jsonl
from coreflib.formats.detection import format_of

_SPLIT_NAMES = {
    **dict.fromkeys(["train", "training", "trn"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing", "tst"], "test"),
}
_ONLY_A_SPLIT = re.compile(rf"({'|'.join(_SPLIT_NAMES)})(?:[-_ ]?(?:set|data|split))?")
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e)\b", re.IGNORECASE)
_COMPANIONS = {".ann": (".txt", ".tokens"), ".apf.xml": (".sgm",)}


def document_files(path: Path, split: str | None, format: str | None) -> list[Path]:
    """A file by itself, or those in a folder that belong to the split. Others are named."""
    if not path.is_dir():
        if split:
            raise CoreflibError(f"{path}: a single file has no {split} split.")
        return [path]
    files, skipped = _documents_in(path, format)
    if split and split.lower() in _SPLIT_NAMES:
        splits = _splits(path, files)
        skipped += [file for file in files if file not in splits]
        files = [file for file in files if splits.get(file) == _SPLIT_NAMES[split.lower()]]
    elif split:
        words = set(_words(Path(split)))
        files = [file for file in files if words and words <= set(_words(file.relative_to(path)))]
    if not files:
        wanted = f"a subfolder or file named {split}" if split else "a file in a known format"
        found = f" It has {_listed(path, skipped)}." if skipped else ""
        raise CoreflibError(f"{path}: this folder needs {wanted}.{found}")
    if skipped:
        _warn(f"{path}: skipped {_listed(path, skipped)}. To read one, name it.")
    return files


def splits_of(folder: Path) -> set[str]:
    """Which of train, dev and test a folder has."""
    files = _documents_in(folder, None)[0] if folder.is_dir() else []
    return set(_splits(folder, files).values())


def without_copies(files: Iterable[Sequence[Document]]) -> list[Document]:
    """The documents of several files, less those that an earlier file has too."""
    kept: list[Document] = []
    seen: set[object] = set()
    copies: dict[str, None] = {}
    for documents in files:
        contents = [(d.name, d.digest, frozenset(map(frozenset, d.chains))) for d in documents]
        for document, content in zip(documents, contents, strict=True):
            if content in seen:
                copies[document.origin.source] = None
            else:
                kept.append(document)
        seen.update(contents)
    if copies:
        _warn(f"Skipped documents that were read already, in {', '.join(copies)}.")
    return kept


def _documents_in(folder: Path, format: str | None) -> tuple[list[Path], list[Path]]:
    """The files to read, and those to skip. If any have chains, plain texts are passed over."""
    files = {
        file: None
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(folder).parts)
    }
    companions = {
        file.with_name(file.name.removesuffix(ending) + other)
        for ending, others in _COMPANIONS.items()
        for file in files
        if file.name.endswith(ending) and format != "text"
        for other in others
    }
    found = [file for file in files if file not in companions]
    usable = [file for file in found if not _is_paperwork(file) and _gold_twin(file) not in files]
    kinds = {file: _kind(file) for file in usable}
    asked_for = [file for file, kind in kinds.items() if format and kind == format]
    labelled = [file for file, kind in kinds.items() if kind not in (None, "ptb", "text")]
    unlabelled = [file for file, kind in kinds.items() if kind]
    chosen = asked_for or labelled or unlabelled or (list(kinds) if format else [])
    return chosen, sorted(set(found) - set(chosen))


def _is_paperwork(file: Path) -> bool:
    return format_of(file.name) in (None, "text") and _PAPERWORK.match(file.name) is not None


def _gold_twin(file: Path) -> Path | None:
    """OntoNotes has each document twice: with predicted syntax, and with the annotators' own."""
    name, count = re.subn(r"auto(_\w*conll)$", r"gold\1", file.name)
    return file.with_name(name) if count else None


def _kind(file: Path) -> str | None:
    """Much else ends in .json or .tsv, so there the content decides."""
    with suppress(FormatError):  # it is not even text
        if file.suffix.lower() == ".json" and jsonl.recognises(read_text(file)):
            return "jsonl"
        if file.suffix.lower() == ".tsv" and "#FORMAT=WebAnno TSV 3" in read_text(file)[:100]:
            return "webanno"
    return format_of(file.name)


def _splits(folder: Path, files: Sequence[Path]) -> dict[Path, str]:
    """The split of each file that has one.

    A folder or file named just `dev` settles it. A word in a longer name, as in `en-dev.conllu`,
    counts only if the other names bear it out, since `night_train.conll` may be about trains.
    """
    paths = {file: file.relative_to(folder) for file in files}
    exact = {file: _exact_names(path) for file, path in paths.items()}
    names = {file: exact[file] or set(_words(paths[file])) & set(_SPLIT_NAMES) for file in files}
    names = {file: found for file, found in names.items() if found}
    rests = Counter(tuple(w for w in _words(paths[f]) if w not in names[f]) for f in names)
    if not (any(exact.values()) or len(names) == len(files) or max(rests.values(), default=0) > 1):
        if len({_SPLIT_NAMES[name] for found in names.values() for name in found}) < 2:
            return {}
        raise _ambiguous(folder, f"only some files seem to name a split: {_listed(folder, names)}")
    spellings: dict[str, str] = {}
    for file, (name, *others) in ((file, sorted(found)) for file, found in names.items()):
        if any(_SPLIT_NAMES[other] != _SPLIT_NAMES[name] for other in others):
            raise _ambiguous(folder, f"{paths[file]} names two splits")
        if (other := spellings.setdefault(_SPLIT_NAMES[name], name)) != name:
            raise _ambiguous(folder, f"it has both {other} and {name}")
    return {file: _SPLIT_NAMES[min(found)] for file, found in names.items()}


def _exact_names(path: Path) -> set[str]:
    """The splits that a path's folders are named for, or else its file."""
    for parts in (path.parts[:-1], path.name.split(".")[:1]):
        if found := [name[1] for part in parts if (name := _ONLY_A_SPLIT.fullmatch(part.lower()))]:
            return set(found)
    return set()


def _words(path: Path) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(path))  # as in enTrain
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def _ambiguous(folder: Path, cause: str) -> CoreflibError:
    return CoreflibError(
        f"{folder}: its splits are ambiguous, as {cause}. "
        "Put each document in one subfolder: train, dev or test."
    )


def _listed(folder: Path, files: Collection[Path], most: int = 20) -> str:
    names = [file.relative_to(folder).as_posix() for file in files]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _warn(message: str) -> None:
    warnings.warn(message, CoreflibWarning, stacklevel=2)
