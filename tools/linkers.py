"""Training the weights that `coreflib.beyond` comes with: `python -m tools.linkers`."""

import json

import coreflib
from coreflib.beyond import Bridging, DiscourseDeixis, SplitAntecedents
from coreflib.beyond.weights import SHIPPED
from coreflib.files import write_text

if __name__ == "__main__":
    train = coreflib.load("gum", "train")
    linkers = Bridging(), SplitAntecedents(), DiscourseDeixis()
    learned = {linker.kind: linker.fit(train).learned() for linker in linkers}
    write_text(SHIPPED, json.dumps(learned, ensure_ascii=False) + "\n")
