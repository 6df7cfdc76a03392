// Runs at the end of a page, beside `pictures`, and replaces the page with a report.
const faults = [];
const expect = (holds, fault) => holds || faults.push(fault);
const box = (element) => element.getBoundingClientRect();
const shown = (root, selector) => [...root.querySelectorAll(selector)].filter((e) => box(e).width > 0);
const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function expectApart(elements) {
  const boxes = elements.map(box);
  boxes.forEach((own, index) => {
    const other = boxes.slice(0, index).findIndex((earlier) => meet(own, earlier));
    expect(other < 0, `${elements[index].outerHTML} overlaps ${elements[other]?.outerHTML}`);
  });
}

function inspect(svg) {
  const [texts, cards] = [shown(svg, "text"), shown(svg, ".node > rect:first-of-type")];
  expect(texts.length > 0, "a picture has no text");
  for (const element of [...texts, ...cards]) {
    expect(within(box(element), box(svg)), `the picture clips ${element.outerHTML}`);
  }
  for (const text of shown(svg, ".node > text:not(.folded, circle + text)")) {
    const card = text.parentNode.querySelector("rect");
    expect(within(box(text), box(card)), `a card clips ${text.outerHTML}`);
  }
  expectApart(texts);
  expectApart([...cards, ...shown(svg, ".folded")]);
}

function load(source) {
  const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
  expect(!parsed.querySelector("parsererror"), "a picture is not well-formed XML");
  return document.body.appendChild(parsed.documentElement);
}

const tree = document.querySelector(".tree").ownerSVGElement;
const middles = (svg) => shown(svg, ".node").map((node) => node.transform.baseVal[0].matrix.f);
const press = (name) => shown(document, "button").find((b) => b.textContent === name)?.click();
const charts = shown(document, ".chart");
expect(document.scripts.length === 2, "a name became a script");
expect(!document.querySelector("[src], [href]"), "the page refers to another file");
expect(document.body.scrollWidth <= innerWidth, "the page is wider than the window");
[tree, ...charts, load(pictures.whole)].forEach(inspect);

const [opening, drawn] = [middles(tree), middles(load(pictures.opening))];
const isAsDrawn = opening.length === drawn.length && opening.every((y, n) => Math.abs(y - drawn[n]) < 0.1);
expect(isAsDrawn, "the script stacks the cards unlike the picture");

const root = tree.querySelector(".node");
root.dispatchEvent(new MouseEvent("click"));
expect(middles(tree).length === 1, "a click did not fold the root");
inspect(tree);
root.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
expect(middles(tree).length === opening.length, "a key did not unfold the root");
press("Unfold all");
inspect(tree);

const report = { faults: faults.slice(0, 5), unfolded: middles(tree).length, charts: charts.length };
document.documentElement.innerHTML = `<xmp>${JSON.stringify(report)}</xmp>`;
