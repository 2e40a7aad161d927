// Each slide gets the layout and the size at which most can be seen of it under its heading.

function fit() {
  const slide = Reveal.getCurrentSlide(), body = slide.querySelector(".fit");
  if (!body) return;
  const view = body.querySelector(".view"), sized = view ?? body;
  const overflows = () => sized.scrollWidth > sized.clientWidth + 1
    || body.getBoundingClientRect().bottom > slide.getBoundingClientRect().bottom - 28 * Reveal.getScale();
  function largest(layout) {
    body.dataset.layout = layout;
    let zoom = view ? 2 : 1;
    do sized.style.zoom = zoom; while (overflows() && (zoom *= 0.96) > 0.2);
    return view?.querySelector("img")?.getBoundingClientRect().width ?? zoom; // a picture may shrink
  }
  const layouts = ["stacked"];
  if (view && body.children.length > 1) layouts.push("beside");
  if (view?.querySelectorAll("tr").length > 15) layouts.push("columns");
  const sizes = layouts.map((layout, at) => largest(layout) * (at ? 1 : 1.15));
  largest(layouts[sizes.indexOf(Math.max(...sizes))]);
}

window.addEventListener("load", () => {
  Reveal.on("ready", fit);
  Reveal.on("slidechanged", fit);
  if (Reveal.isReady()) fit();
});
