// A document with all its spans, beside the list of its disputes. Stepping happens here in the
// browser; the server hears of it only to keep the address current and to bring the next document.

import { element, onKeys, once, same } from "./elements.js";
import { spansIn } from "./review_panels.js";
import { describe, differingShades, drawText, scrollWithin } from "./ribbons.js";

const NEAR = 25; // cards
const lookOf = (side) => `side-${side % 4}`;

const isAt = (end, span) => end.concept === span.concept && same(end.fragments, span.fragments);
const linksOf = (data, spans) =>
  data.links.filter((link) => spans.some((span) => isAt(link.source, span) || isAt(link.target, span)));

function marksOf(data) {
  const mark = (span, look, label, order, key) => ({
    fragments: span.fragments,
    label: label + (span.note ? " ✎" : ""),
    title: [label, span.note].filter(Boolean).join("\n"),
    look,
    order,
    key,
  });
  return [
    ...data.disputes.flatMap((dispute, i) =>
      dispute.options.flatMap((spans, side) =>
        spans
          .filter((span) => span.fragments)
          .map((span) =>
            mark(span, lookOf(side), `${i + 1} ${data.sides[side]}: ${describe(span)}`, i * 100 + side, dispute.id),
          ),
      ),
    ),
    ...data.agreed.map((span, i) =>
      mark(
        span,
        "agreed",
        describe(span),
        Number.MAX_SAFE_INTEGER,
        linksOf(data, [span]).length ? `agreed-${i}` : undefined,
      ),
    ),
  ];
}

function shadesOf(dispute) {
  const options = dispute.options.map((spans, side) => ({
    fragments: spansIn(spans).flatMap((span) => span.fragments),
    look: lookOf(side),
  }));
  return differingShades(options);
}

function card(viewer, dispute, i) {
  const { data } = viewer;
  const quoted = (span) =>
    span.words
      ? element("span", { class: "span", dir: "auto" }, span.words)
      : element(
          "span",
          { class: "span" },
          element("bdi", { class: "muted" }, describe(span)),
          " ",
          element("q", { dir: "auto" }, span.quote),
          span.note && element("span", { class: "note", dir: "auto" }, `✎ ${span.note}`),
        );
  const options = dispute.options.map((spans, side) => {
    const others = dispute.overlapping[side];
    const instead = others.length ? " has an overlapping span" : " marked nothing";
    return element(
      "span",
      { class: `option ${lookOf(side)}` },
      element("bdi", { class: "who" }, data.sides[side]),
      spans.length ? [] : element("i", { class: "muted" }, instead),
      [...spans, ...others].map(quoted),
    );
  });
  const heading = element("b", {}, `${i + 1}. ${dispute.kind}`);
  return element(
    "button",
    { class: "card", "data-key": dispute.id, onclick: () => select(viewer, i) },
    heading,
    options,
  );
}

// Lists the relations of these spans, and gives the shades for their other ends.
function showLinks(viewer, spans) {
  const links = linksOf(viewer.data, spans);
  const line = ({ words, sides }) =>
    element("li", {}, element("bdi", {}, words), " ", element("bdi", { class: "muted" }, `(${sides.join(", ")})`));
  viewer.links.replaceChildren(links.length ? element("ul", {}, links.map(line)) : "");
  const others = spansIn(links).filter((end) => !spans.some((span) => isAt(end, span)));
  return others.flatMap((end) => end.fragments.map((pair) => [...pair, "found"]));
}

function selectAgreed(viewer, span) {
  viewer.drawn.shade([...span.fragments.map((pair) => [...pair, "shared"]), ...showLinks(viewer, [span])]);
}

function select(viewer, index, tell = true) {
  const { data, root } = viewer;
  const dispute = data.disputes[index];
  viewer.index = index;
  for (const old of root.querySelectorAll(".current")) old.classList.remove("current");
  const hits = data.found.map(([start, end]) => [start, end, "found"]);
  const linked = showLinks(viewer, dispute?.options.flat().filter((span) => span.fragments) ?? []);
  scrollWithin(viewer.text, viewer.drawn?.shade([...(dispute ? shadesOf(dispute) : []), ...hits, ...linked]));
  viewer.place.textContent = dispute ? `${index + 1} of ${data.disputes.length} here` : "";
  viewer.back.disabled = index <= 0 && !data.previous;
  viewer.forth.disabled = index >= data.disputes.length - 1 && !data.next;
  if (!dispute) return;
  for (const node of root.querySelectorAll(`[data-key="${dispute.id}"]`)) node.classList.add("current");
  // A card out of sight has a guessed height. Were one that near, it would push this one away.
  viewer.list
    .querySelectorAll(".card")
    .forEach((node, i) => node.classList.toggle("near", Math.abs(i - index) <= NEAR));
  scrollWithin(viewer.list, viewer.list.querySelector(".current"));
  if (tell) viewer.tell({ document: data.document, dispute: dispute.id });
}

// The neighbouring documents go by name, so a press that arrives twice cannot skip one.
function step(viewer, by) {
  const { data } = viewer;
  const beyond = by > 0 ? data.next : data.previous;
  if (data.disputes[viewer.index + by]) select(viewer, viewer.index + by);
  else if (beyond) viewer.tell({ document: beyond, dispute: by > 0 ? null : "last" });
}

function draw(viewer) {
  viewer.width = viewer.text.clientWidth;
  viewer.drawn = viewer.width ? drawText(viewer.text, viewer.data.text, marksOf(viewer.data)) : null;
  select(viewer, viewer.index, false);
}

function build(parentElement) {
  const viewer = {};
  const stepper = (by, ...label) => element("button", { onclick: () => step(viewer, by) }, label);
  viewer.back = stepper(-1, element("kbd", {}, "←"), " Previous");
  viewer.forth = stepper(1, "Next ", element("kbd", {}, "→"));
  viewer.place = element("span", { class: "muted", "aria-live": "polite" });
  viewer.legend = element("span", { class: "legend muted" });
  viewer.text = element("div", { class: "text", role: "region", tabindex: 0, "aria-label": "The document" });
  viewer.list = element("div", { class: "list" });
  viewer.links = element("div", { class: "links", role: "status", "aria-label": "Its relations" });
  const steps = element("span", { class: "steps" }, viewer.back, viewer.place, viewer.forth);
  viewer.root = element(
    "div",
    { class: "doubleread viewer" },
    viewer.legend,
    steps,
    viewer.text,
    viewer.list,
    viewer.links,
  );
  parentElement.append(element("div", { class: "room" }, viewer.root));

  viewer.text.onclick = (event) => {
    const key = event.target.closest(".ribbon")?.dataset.key;
    if (key?.startsWith("agreed-")) selectAgreed(viewer, viewer.data.agreed[key.slice("agreed-".length)]);
    else if (key)
      select(
        viewer,
        viewer.data.disputes.findIndex((dispute) => dispute.id === key),
      );
  };
  onKeys(viewer.root, (key) => {
    const by = { ArrowRight: 1, j: 1, ArrowLeft: -1, k: -1 }[key];
    if (by && viewer.data.keys) step(viewer, by);
    return by && viewer.data.keys;
  });
  new ResizeObserver(() => viewer.text.clientWidth !== viewer.width && draw(viewer)).observe(viewer.text);
  return viewer;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const viewer = once(parentElement, () => build(parentElement));
  viewer.tell = (place) => data.keys && setTriggerValue("place", place);
  // While the content stays, the browser knows best where the user is: the server lags behind.
  const content = JSON.stringify({ ...data, selected: null });
  if (content === viewer.content) return;
  if (data.document !== viewer.data?.document) viewer.text.scrollTop = 0;
  Object.assign(viewer, { data, content, index: data.selected });
  viewer.legend.replaceChildren(
    ...data.sides.map((name, side) => element("bdi", { class: `swatch ${lookOf(side)}` }, name)),
    data.sides.length > 1
      ? element("span", { class: "swatch agreed" }, data.sides.length > 2 ? "all agree" : "both agree")
      : "",
  );
  const notes = data.agreed.filter((span) => span.note);
  viewer.list.replaceChildren(
    ...data.disputes.map((dispute, i) => card(viewer, dispute, i)),
    data.disputes.length ? "" : element("p", {}, data.nothing),
    ...notes.map((span) => element("p", { class: "note" }, `✎ On “${span.quote}” (${span.concept}): ${span.note}`)),
  );
  viewer.root.classList.toggle("keyless", !data.keys);
  draw(viewer);
  // Lines were broken by a stand-in font's widths. A long document is slow to draw, so only then.
  if (document.fonts.status === "loading") document.fonts.ready.then(() => draw(viewer));
}
