// What the pages do without a kernel: play a view's frames, enlarge a picture, find a lesson.

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function play(data) {
  const { slider: title, menu: choices, start } = JSON.parse(data.textContent);
  const picture = data.parentElement.querySelector(".coreflib-still");
  const menu = made("select", { ariaLabel: "Anaphor", hidden: choices.length < 2 },
    ...choices.map(([name]) => new Option(name)));
  const slider = made("input", { type: "range", ariaLabel: title });
  const readout = made("output");
  const back = made("button", { onclick: () => move(-1) }, "◀ Back");
  const next = made("button", { onclick: () => move(1) }, "Next ▶");

  function show(choice, step) {
    const frames = choices[choice][1];
    menu.selectedIndex = choice;
    slider.max = frames.length - 1;
    slider.value = step;
    [readout.textContent, picture.innerHTML] = frames[slider.value];
    back.disabled = choice == 0 && step == 0;
    next.disabled = choice == choices.length - 1 && step == slider.max;
  }
  function move(by) {
    const step = slider.valueAsNumber + by, choice = menu.selectedIndex + by;
    if (step >= 0 && step <= slider.max) show(menu.selectedIndex, step);
    else show(choice, by > 0 ? 0 : choices[choice][1].length - 1);
  }
  menu.onchange = () => show(menu.selectedIndex, 0);
  slider.oninput = () => show(menu.selectedIndex, slider.valueAsNumber);
  picture.before(made("div", { className: "controls" }, menu, back, next,
    made("label", {}, title, slider, readout)));
  show(...start);
}

// Sphinx drops numbers from a query, so the lesson that one names is put first by hand.
function findLessons() {
  DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol != "file:"; // they need a server
  const search = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    const results = search(query, ...terms), { docnames, titles, filenames } = Search._index;
    const [, kind, number, letter] = query.trim().toLowerCase()
      .match(/^(lesson|lab|exercise|solution)?s? *(\d\d?)([a-z]?)$/) ?? [];
    const folder = { exercise: "exercises", solution: "solutions" }[kind] ?? "notebooks";
    const start = kind == "lab" ? `exercises/labs/lab${number}-`
      : `${folder}/${number?.padStart(2, "0")}${letter}-`;
    const at = docnames.findIndex((name) => name.startsWith(start));
    if (at < 0) return results;
    const others = results.filter(([name]) => name != docnames[at]);
    return [...others, [docnames[at], titles[at], "", null, 100, filenames[at], "title"]];
  };
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("script.frames").forEach(play);
  if (typeof Search != "undefined") findLessons();
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".cell_output img")) target.closest(".cell_output").classList.toggle("enlarged");
});
