// A draft of some spans, whose boundaries, concept and attributes the reviewer can change.

const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;
const inWord = (chars, at) => at > 0 && at < chars.length && IN_WORD.test(chars[at - 1]) && IN_WORD.test(chars[at]);
const isSpace = (character) => /\s/.test(character);

function tidied(chars, [start, end], wholeWords) {
  while (start < end && isSpace(chars[start])) start++;
  while (start < end && isSpace(chars[end - 1])) end--;
  if (start === end) return null;
  while (wholeWords && inWord(chars, start)) start--;
  while (wholeWords && inWord(chars, end)) end++;
  return [start, end];
}

// Moves a span's start (edge 0) or end (edge 1) to the next place where a word starts or ends.
function nudge(chars, span, edge, by) {
  const fragment = span.fragments.at(-edge);
  for (let at = fragment[edge] + by; at >= 0 && at <= chars.length; at += by) {
    if (edge ? at <= fragment[0] : at >= fragment[1]) return;
    if (!inWord(chars, at) && !isSpace(chars[at - edge] ?? " ")) {
      fragment[edge] = at;
      return;
    }
  }
}

function editorPanel(draft, chars, concepts, crossed, { changed, save, cancel }) {
  const rows = draft.spans.map((span, i) => {
    const pick = (event) => {
      span.concept = event.target.value;
      changed();
    };
    const choices = concepts.map((name) => element("option", { value: name, selected: name === span.concept }, name));
    const retype = (event) => {
      const pairs = event.target.value.split(";").filter((pair) => pair.trim());
      span.attributes = pairs.map((pair) => {
        const [name, ...value] = pair.split(":");
        return [name.trim(), value.join(":").trim() || "true"];
      });
    };
    const activate = () => {
      draft.active = i;
      changed();
    };
    const drop = () => {
      draft.spans.splice(i, 1);
      draft.active = Math.max(0, draft.spans.length - 1);
      changed();
    };
    const attributes = span.attributes.map((pair) => pair.join(": ")).join("; ");
    return element(
      "div",
      { class: `draft-row ${i === draft.active ? "current" : ""}` },
      element("button", { class: "quote", dir: "auto", onclick: activate }, element("q", {}, quoteOf(chars, span))),
      element("select", { "aria-label": "Concept", onchange: pick }, choices),
      element("input", { "aria-label": "Attributes", placeholder: "Details, such as “side: left”", value: attributes, oninput: retype }),
      (draft.kind === "edit" || draft.spans.length > 1) && element("button", { onclick: drop }, "Leave out"),
    );
  });
  const another = () => {
    draft.active = draft.spans.length;
    changed();
  };
  const hint = draft.spans[draft.active]
    ? "Select words in the text to set its boundaries; with Ctrl, to add a fragment; with Alt, to cut inside a word. " +
      "The keys ← and → move its end, and with Shift its start. ↑ and ↓ change its concept."
    : "Select the words of the new span in the text.";
  const titles = { add: "Add a span that all coders missed", edit: "Your own version", span: "Change this span" };
  const saving = draft.spans.length || draft.kind === "add" ? "Save" : "Save, with no span here";
  return element(
    "div",
    { class: "panel" },
    element("b", {}, titles[draft.kind]),
    rows,
    crossed.length > 0 &&
      element("p", { class: "late" }, `This overlaps ${[...new Set(crossed.map((mark) => `${describe(mark)} (${mark.state})`))].join(" and ")}. Both can end up in the result.`),
    element("p", { class: "muted" }, hint),
    element(
      "div",
      { class: "keys" },
      keyButton("Enter", saving, save, "main"),
      draft.kind !== "add" && element("button", { onclick: another }, "Another span"),
      draft.kind === "span" && keyButton("Delete", "Remove this span", () => save([])),
      keyButton("Esc", "Cancel", cancel),
    ),
  );
}

// Returns whether the key was one of the editor's.
function editorKey(draft, chars, concepts, key, event) {
  const span = draft.spans[draft.active];
  const sideways = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const upright = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (span && sideways) nudge(chars, span, event.shiftKey ? 0 : 1, sideways);
  if (span && upright) span.concept = concepts.at((concepts.indexOf(span.concept) + upright) % concepts.length);
  return Boolean(span && (sideways || upright));
}

function editorSelection(draft, fragment, concept, addsFragment) {
  const span = (draft.spans[draft.active] ??= { fragments: [], concept, attributes: [] });
  const others = addsFragment ? span.fragments.filter(([s, e]) => e < fragment[0] || s > fragment[1]) : [];
  span.fragments = [...others, fragment].sort((a, b) => a[0] - b[0]);
}
