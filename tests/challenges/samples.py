"""Small files of our own, in the layout of each challenge set."""

import json

TEXT = "Ada Lund met Grace in Oslo. She thanked her, and Tom Berg gave Ivo his map."
GAP = "\n".join(
    "\t".join(map(str, row))
    for row in [
        "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL".split(),  # noqa: SIM905
        ["one", TEXT, "She", 28, "Ada Lund", 0, "TRUE", "Grace", 13, "FALSE", "none"],
        ["two", TEXT, "his", 67, "Tom Berg", 49, "FALSE", "Ivo", 63, "FALSE", "none"],
    ]
)


def schema(before, pronoun, after, answers, letter):
    text = {"txt1": before, "pron": pronoun, "txt2": after}
    return {"text": text, "answers": answers, "correctAnswer": letter}


_THINGS = ["The barge", "The bridge"]
WSC = json.dumps(
    [
        schema("A barge hit the old bridge, as", "it", "was  too high.", _THINGS, "A."),
        schema("A barge hit the old bridge, as", "it", "was too low.", _THINGS, "B"),
        schema("Red ants fought black ones. I fed", "them", ".", ["Red ants", "Black ants"], "A"),
        schema("Red ants fought black ones. I hid", "them", ".", ["Red ants", "Black ants"], "B"),
        schema("Red ants fought black ones. I hit", "them", ".", ["Red ants", "Black ants"], "A"),
    ],
    indent=1,
)


def winobias_sentence(kind, pronoun):
    name = f"nw/dev_type2/{kind}//7"
    words = f"The baker rang the construction worker and sold {pronoun} rolls .".split()
    labels = ["-", "-", "-", "(1", "-", "1)", "-", "-", "(1)", "-", "-"]
    rows = (
        f"{name}\t0\t{n}\t{word}\t-\t-\t-\t-\t-\tSpeaker#1\t*\t{label}\n"
        for n, (word, label) in enumerate(zip(words, labels, strict=True))
    )
    return f"#begin document ({name}); part 000\n{''.join(rows)}\n#end document\n"


WINOBIAS = winobias_sentence("stereotype", "him") + winobias_sentence("not_stereotype", "her")
FILES = {"gap": GAP, "winobias": WINOBIAS, "wsc": WSC}
