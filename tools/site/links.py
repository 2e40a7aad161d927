"""Check that a built site hangs together, and needs no other host."""

import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

_IN_CSS = re.compile(r"""(?:url\(|@import\s+(?=["']))\s*(?:"([^"]*)"|'([^']*)'|([^)\s]+))""")


def broken_links(folder: Path) -> list[str]:
    """A line for each link that leads nowhere in the folder, and each resource from outside it."""
    folder = folder.resolve()
    files = {path: _File(path) for path in folder.rglob("*") if path.suffix in (".html", ".css")}
    present = set(folder.rglob("*"))  # unlike `exists`, this minds capitals, as a server will

    def problem(path: Path, address: str, is_loaded: bool) -> str:
        url = urlsplit(address)
        if url.scheme or url.netloc:
            return "is loaded from another host" if is_loaded and url.scheme != "data" else ""
        if url.path.startswith("/"):
            return "would break under a sub-path"
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if target.is_dir():
            target /= "index.html"
        if target not in present:
            return "does not exist"
        if url.fragment and target in files and unquote(url.fragment) not in files[target].anchors:
            return "has no such anchor"
        return ""

    return [
        f"{path.relative_to(folder).as_posix()}: {address} {found}"
        for path in sorted(files)
        for address, is_loaded in sorted(files[path].addresses)
        if (found := problem(path, address, is_loaded))
    ]


class _File(HTMLParser):
    """A page's or style sheet's anchors, and its addresses, each with whether it is loaded."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.addresses: set[tuple[str, bool]] = set()
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".css":
            self._read_css(text)
        else:
            self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if not value:
                continue
            if name == "id" or (tag, name) == ("a", "name"):
                self.anchors.add(value)
            elif name in ("href", "xlink:href", "src", "data", "poster", "action"):
                self.addresses.add((value, tag != "a"))
            elif name == "style":
                self._read_css(value)

    def handle_data(self, data: str) -> None:
        if self.cdata_elem == "style":
            self._read_css(data)

    def _read_css(self, css: str) -> None:
        self.addresses |= {("".join(found), True) for found in _IN_CSS.findall(css)}
