import { element, once } from "./elements.js";

// Findings as sentences. One click opens a finding's examples, and another the document itself.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = once(parentElement, () => parentElement.appendChild(element("div", { class: "doubleread" })));
  // Drawing the same list again would close what the reader has opened.
  const content = JSON.stringify(data);
  if (box.content === content) return;
  box.content = content;
  const link = (view, words) =>
    element("button", { class: "link", onclick: () => setTriggerValue("picked", { view }) }, words);
  const option = ([coder, marked]) =>
    element("span", {}, element("b", {}, element("bdi", {}, coder)), " ", element("bdi", {}, marked));
  const example = (one) =>
    element(
      "blockquote",
      {},
      element("div", { dir: "auto" }, one.before, element("mark", {}, one.words), one.after),
      element("div", { class: "about muted" }, link(one.view, one.document), Object.entries(one.options).map(option)),
    );
  const item = (one) =>
    element(
      "li",
      {},
      element(
        "details",
        {},
        element("summary", {}, element("strong", {}, one.headline), one.detail && element("span", {}, one.detail)),
        one.examples.map(example),
        Object.keys(one.view).length > 0 && link(one.view, `Step through the ${one.disputes} in Compare`),
      ),
    );
  box.replaceChildren(element("ol", { "aria-label": data.label }, data.items.map(item)));
}
