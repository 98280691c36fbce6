import { element, once } from "./elements.js";

// A real HTML table, so that it can be copied into a paper and read by a screen reader.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = once(parentElement, () => parentElement.appendChild(element("div", { class: "doubleread" })));
  const kind = (column) => (data.text_columns.includes(column) ? "text" : "number");
  const linked = (words, view) => {
    const open = () => setTriggerValue("picked", { view });
    const title = data.purpose ?? "Open its disputes";
    return view ? element("button", { class: "link", title, onclick: open }, words) : words;
  };
  const lines = (cell, view, smallView) => {
    const [first, ...rest] = cell.split("\n");
    return [linked(element("bdi", {}, first), view), rest.map((line) => element("small", {}, linked(line, smallView)))];
  };
  const cell = (row, i) => {
    const shade = row.shades[i] && `background: rgb(221 112 18 / ${0.4 * row.shades[i]})`;
    const hint = !i && row.hint && element("small", {}, row.hint);
    const look = { scope: !i && "row", class: kind(i), style: shade };
    return element(i ? "td" : "th", look, lines(row.cells[i], row.links[i], row.small_links[i]), hint);
  };
  const head = data.headings.map((words, i) => element("th", { scope: "col", class: kind(i) }, lines(words)));
  const body = data.rows.map((row) =>
    element(
      "tr",
      { class: row.total && "total" },
      row.cells.map((_, i) => cell(row, i)),
    ),
  );
  const table = element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, body));
  box.replaceChildren(
    element("div", { class: "scroll", role: "region", tabindex: 0, "aria-label": data.label }, table),
    ...data.notes.map((note) => element("p", { class: "muted" }, note)),
  );
}
