// A note with its evidence and its rejected candidates, beside the list of both.

import { element, onKeys, once } from "./elements.js";
import { drawText, scrollWithin } from "./ribbons.js";

const isFound = (item) => item.group === "found";
const lookOf = (item) => (isFound(item) ? "side-0" : "agreed");

function marksOf(items) {
  return items.flatMap((item, i) =>
    item.evidence.map((clue) => ({
      fragments: clue.fragments,
      label: isFound(item) ? item.short : `✕ ${item.short}`,
      title: `${item.title}\n${item.detail}`,
      look: lookOf(item),
      order: i,
      key: String(i),
    })),
  );
}

function card(view, item, i) {
  return element(
    "button",
    { class: `card ${lookOf(item)}`, "data-key": String(i), onclick: () => select(view, i) },
    element(
      "span",
      { class: "quotes" },
      element("b", {}, item.title),
      [...new Set(item.evidence.map((clue) => clue.quote))].map((quote) => element("q", { dir: "auto" }, quote)),
    ),
    element("span", { class: "muted" }, item.detail),
  );
}

// With no index, all the evidence is shaded.
function select(view, index, scroll = true) {
  view.index = index;
  for (const node of view.root.querySelectorAll("[data-key]"))
    node.classList.toggle("current", node.dataset.key === String(index));
  const shown = index === null ? view.items.filter(isFound) : [view.items[index]];
  const shades = shown.flatMap((item) =>
    item.evidence.flatMap((clue) => clue.fragments.map((at) => [...at, lookOf(item)])),
  );
  const row = view.drawn?.shade([...new Map(shades.map((shade) => [String(shade), shade])).values()]);
  if (index === null || !scroll) return;
  scrollWithin(view.text, row);
  scrollWithin(view.list, view.list.querySelector(".current"));
}

function draw(view) {
  view.width = view.text.clientWidth;
  view.drawn = view.width ? drawText(view.text, view.note, marksOf(view.items)) : null;
  select(view, view.index, false);
}

function build(parentElement) {
  const view = {};
  view.text = element("div", { class: "text", role: "region", tabindex: 0, "aria-label": "The note" });
  view.list = element("div", { class: "list" });
  const legend = element(
    "span",
    { class: "legend muted" },
    element("span", { class: "swatch side-0" }, "evidence"),
    element("span", { class: "swatch agreed" }, "✕ rejected"),
    element("span", {}, element("kbd", {}, "←"), " ", element("kbd", {}, "→"), " step through them"),
  );
  view.root = element("div", { class: "doubleread risk-note" }, legend, view.text, view.list);
  parentElement.append(view.root);
  view.text.onclick = (event) => {
    const key = event.target.closest(".ribbon")?.dataset.key;
    select(view, key ? Number(key) : null);
  };
  onKeys(view.root, (key) => {
    const by = { ArrowRight: 1, j: 1, ArrowLeft: -1, k: -1 }[key];
    const next = Math.min((view.index ?? -1) + by, view.items.length - 1);
    if (by) select(view, next < 0 ? null : next);
    return by;
  });
  new ResizeObserver(() => view.text.clientWidth !== view.width && draw(view)).observe(view.text);
  document.fonts.ready.then(() => draw(view));
  return view;
}

export default function ({ data, parentElement }) {
  const view = once(parentElement, () => build(parentElement));
  const content = JSON.stringify(data);
  if (content === view.content) return;
  if (data.text !== view.note) view.text.scrollTop = view.list.scrollTop = 0;
  Object.assign(view, { content, note: data.text, index: null });
  const group = (name, tag, title) => {
    const cards = data.items.flatMap((item, i) => (item.group === name ? [card(view, item, i)] : []));
    return cards.length ? [element(tag, {}, `${title} (${cards.length})`), ...cards] : [];
  };
  // Under a measurement's name, these would seem to contradict its finding. They are the last items.
  const strays = group("stray", "summary", "Numbers that belong to something else");
  const fold = element("details", {}, strays);
  const show = () => {
    view.items = data.items.filter((item) => fold.open || item.group !== "stray");
    if (view.index >= view.items.length) view.index = null;
    draw(view);
  };
  fold.ontoggle = show;
  view.list.replaceChildren(
    ...group("found", "h3", "Findings"),
    ...group("rejected", "h3", "Rejected candidates"),
    strays.length ? fold : "",
  );
  show();
}
