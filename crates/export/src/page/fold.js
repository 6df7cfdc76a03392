// Folds and unfolds nodes. The cards keep their columns, and only their strips are stacked again.
for (const tree of document.querySelectorAll(".tree")) {
  const svg = tree.ownerSVGElement;
  const shift = (element) => element.transform.baseVal[0].matrix;
  const show = (element, isShown) => element?.setAttribute("display", isShown ? "inline" : "none");
  const bands = tree.querySelectorAll("path");
  const cards = [...tree.querySelectorAll(".node")].map((element, index) => {
    const { width, height } = element.querySelector("rect");
    const tag = element.querySelector(".folded");
    return {
      element, tag, band: bands[index - 1], children: [],
      x: shift(element).e, width: width.baseVal.value,
      own: height.baseVal.value + Number(tree.dataset.gap),
      isOpen: tag?.hasAttribute("display") ?? false,
    };
  });
  for (const card of cards) {
    card.parent = cards[card.element.dataset.parent];
    card.parent?.children.push(card);
  }
  const inner = cards.filter((card) => card.children.length);
  const leastWidth = svg.width.baseVal.value;

  const stack = () => {
    for (const card of [...cards].reverse()) {
      const children = card.isOpen ? card.children : [];
      const below = children.reduce((sum, child) => sum + child.strip, 0);
      card.strip = Math.max(card.own, below);
      let top = (card.strip - below) / 2;
      for (const child of children) [child.top, top] = [top, top + child.strip];
      const middles = children.map((child) => child.top + child.middle);
      const between = children.length ? (middles[0] + middles.at(-1)) / 2 : 0;
      card.middle = Math.max(Math.min(between, card.strip - card.own / 2), card.own / 2);
    }
    let width = leastWidth;
    for (const card of cards) {
      const { parent, element, band, x } = card;
      card.isShown = !parent || (parent.isShown && parent.isOpen);
      show(element, card.isShown);
      show(band, card.isShown);
      if (!card.isShown) continue;
      card.top = parent ? parent.top + card.top : 0;
      card.middle += card.top;
      element.setAttribute("transform", `translate(${x} ${card.middle})`);
      show(card.tag, !card.isOpen);
      width = Math.max(width, x + card.width + (card.tag && !card.isOpen ? 100 : 20));
      if (!parent) continue;
      const [start, from] = [parent.x + parent.width, parent.middle + Number(element.dataset.offset)];
      const bend = (start + x) / 2;
      band.setAttribute("d", `M${start} ${from}C${bend} ${from} ${bend} ${card.middle} ${x} ${card.middle}`);
    }
    for (const card of inner) card.element.setAttribute("aria-expanded", card.isOpen);
    const height = shift(tree).f + cards[0].strip + 15;
    svg.setAttribute("width", width);
    svg.setAttribute("height", height);
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  };

  for (const card of inner) {
    const toggle = (event) => {
      event.preventDefault();
      const before = card.middle;
      card.isOpen = !card.isOpen;
      stack();
      // Keeps the card under the pointer.
      scrollBy(0, card.middle - before);
    };
    card.element.setAttribute("role", "button");
    card.element.setAttribute("tabindex", 0);
    card.element.onclick = toggle;
    card.element.onkeydown = (event) => void ([" ", "Enter"].includes(event.key) && toggle(event));
  }
  for (const [textContent, isOpen] of inner.length ? [["Unfold all", true], ["Fold all", false]] : []) {
    const onclick = () => {
      for (const card of inner) card.isOpen = isOpen || !card.parent;
      stack();
    };
    svg.parentNode.before(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  if (inner.length) svg.parentNode.before("Click a card to fold or unfold it.");
  stack();
}
