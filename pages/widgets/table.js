// A real HTML table, so that it can be copied into a paper and read by a screen reader.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = once(parentElement, () => parentElement.appendChild(element("div", { class: "doubleread" })));
  const kind = (column) => (data.text_columns.includes(column) ? "text" : "number");
  const lines = (cell) => {
    const [first, ...rest] = cell.split("\n");
    return [element("bdi", {}, first), rest.map((line) => element("small", {}, line))];
  };
  const heading = (row) => {
    if (!data.linked || (row.concept === null && !row.total)) return lines(row.cells[0]);
    const open = () => setTriggerValue("picked", { concept: row.concept });
    const link = element("button", { class: "link", title: data.linked, onclick: open }, row.cells[0]);
    return [link, row.hint && element("small", {}, row.hint)];
  };
  const head = data.headings.map((cell, i) => element("th", { scope: "col", class: kind(i) }, lines(cell)));
  const body = data.rows.map((row) =>
    element(
      "tr",
      { class: row.total && "total" },
      element("th", { scope: "row", class: kind(0) }, heading(row)),
      row.cells.slice(1).map((cell, i) => element("td", { class: kind(i + 1) }, lines(cell))),
    ),
  );
  const table = element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, body));
  box.replaceChildren(
    element("div", { class: "scroll", role: "region", tabindex: 0, "aria-label": data.label }, table),
    ...data.notes.map((note) => element("p", { class: "muted" }, note)),
  );
}
