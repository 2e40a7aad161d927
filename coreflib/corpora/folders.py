"""Which files of a user's folder are documents, and which split each belongs to."""

from pathlib import Path

from coreflib.errors import CoreflibError
from coreflib.formats.detection import format_of


def document_files(path: Path, split: str | None, format: str | None) -> list[Path]:
    """A file by itself, or those in a folder that belong to the split."""
    if not path.is_dir():
        if split:
            raise CoreflibError(f"{path}: a single file has no {split} split.")
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    files = _documents_among(found, format)
    if split:
        files = [file for file in files if split in _name_parts(file.relative_to(path))]
    if not files:
        wanted = f"a subfolder or file named {split}" if split else "a file in a known format"
        raise CoreflibError(f"{path}: this folder needs {wanted}.")
    return files


def holds_split(folder: Path, split: str) -> bool:
    """Whether the path of any file in the folder names this split."""
    files = (file for file in folder.rglob("*") if file.is_file()) if folder.is_dir() else ()
    return any(split in _name_parts(file.relative_to(folder)) for file in files)


def _documents_among(files: list[Path], format: str | None) -> list[Path]:
    """Files with chains come first, so that a README or the text of a brat pair is passed over."""
    kinds = {file: "text" if file.suffix == ".txt" else format_of(file.name) for file in files}
    for file in files:
        if file.name.endswith(".apf.xml"):  # its source text is no document of its own
            kinds.pop(file.with_suffix("").with_suffix(".sgm"), None)
    asked_for = [file for file, kind in kinds.items() if format and kind == format]
    labelled = [file for file, kind in kinds.items() if kind not in (None, "ptb", "text")]
    unlabelled = [file for file, kind in kinds.items() if kind]
    return asked_for or labelled or unlabelled or (files if format else [])


def _name_parts(path: Path) -> set[str]:
    """The words of a path, so that `en_gum-dev.conllu` and `development/a.conll` are both dev."""
    stem_words = path.name.replace("-", ".").replace("_", ".").split(".")
    folders = {"dev" if part == "development" else part for part in path.parts[:-1]}
    return folders if folders & {"train", "dev", "test"} else set(stem_words)
