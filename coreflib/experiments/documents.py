"""The documents of an experiment: finding them, parsing them, and saying what they are."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from coreflib.corpora import load
from coreflib.corpora.catalogue import corpora
from coreflib.corpora.loading import is_challenge, refuse_items, splits
from coreflib.document import Document, as_keys
from coreflib.errors import CoreflibError, unknown_name
from coreflib.formats.registry import with_chains
from coreflib.language.parsing import ensure_parsed, parse
from coreflib.language.tagsets import tagged_language
from coreflib.progress import progress

Corpus = str | Path | Sequence[Document]


def default_split(corpus: Corpus, split: str) -> str | None:
    """This split if the corpus has it, or None if the corpus is all of a piece."""
    found = splits(corpus) if isinstance(corpus, str | Path) else set()
    if split not in found and len(found) > 1:
        raise CoreflibError(
            f"{corpus} has {' and '.join(sorted(found))}, but no {split} split. "
            "Name the split, or the subfolder or file, that you mean."
        )
    return split if split in found else None


def labelled_documents(corpus: Corpus, split: str | None) -> list[Document]:
    """The documents of a corpus, which must have chains."""
    if isinstance(corpus, str | Path):
        documents, name = load(corpus, None if is_challenge(corpus) else split), str(corpus)
    elif split:
        raise CoreflibError("A list of documents has no splits. Leave `split` out.")
    else:
        documents, name = [corpus] if isinstance(corpus, Document) else list(corpus), "The corpus"
    refuse_items(documents)
    documents = as_keys(with_chains(documents) if isinstance(corpus, str | Path) else documents)
    if not any(document.chains for document in documents):
        raise CoreflibError(f"{name} has no labelled chains to train on or to score against.")
    if isinstance(corpus, str | Path):
        [((twice, _), count)] = Counter((d.name, d.digest) for d in documents).most_common(1)
        if count > 1:
            raise CoreflibError(f"{name} has {count} labellings of {twice}. Keep one of them.")
    return documents


def training_documents(corpus: Corpus, split: str | None) -> list[Document]:
    """The train split, for a model that is to be scored on `split`."""
    if not split or not isinstance(corpus, str | Path) or "train" not in splits(corpus):
        raise CoreflibError(
            "This model needs training, and the corpus has no train split. "
            "Train it first, with `coreflib train` or fit(documents)."
        )
    return labelled_documents(corpus, "train")


def with_syntax(documents: Sequence[Document], syntax: str | None) -> list[Document]:
    """Parsed documents: by their corpus, by spaCy, or with None by spaCy only where needed."""
    if syntax not in (None, "corpus", "spacy"):
        raise unknown_name("syntax", str(syntax), ["corpus", "spacy"])
    if syntax == "corpus" and syntax_label(documents) != "corpus":
        raise CoreflibError("This corpus has no dependency parses of its own. Use spaCy's syntax.")
    parser = parse if syntax == "spacy" else ensure_parsed
    return [parser(document) for document in progress(documents, "Parsing", "document")]


def syntax_label(documents: Sequence[Document]) -> str:
    """Where the syntax of these documents will come from, if nobody chooses."""
    if all(document.has_dependencies or tagged_language(document) for document in documents):
        return "corpus"
    has_some = any(doc.tokens and (doc.has_trees or doc.has_dependencies) for doc in documents)
    return "corpus and spacy" if has_some else "spacy"


def split_label(corpus: Corpus, split: str | None) -> str:
    """A split's name, which says so if the corpus's makers did not define it."""
    is_ours = isinstance(corpus, str) and corpus in corpora() and corpora()[corpus].own_split
    return f"{split} (our own split)" if is_ours else split or "all"
