// A draft of some spans, whose boundaries, concept and attributes the reviewer can change.

import { element, keyButton, picker } from "./elements.js";
import { quoteOf, valuesOf } from "./review_panels.js";
import { describe, unitOffsets } from "./ribbons.js";

const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;
export const inWord = (chars, at) =>
  at > 0 && at < chars.length && IN_WORD.test(chars[at - 1]) && IN_WORD.test(chars[at]);
export const STEPS = { ",": -1, ".": 1 };
const isSpace = (character) => /\s/.test(character);

export function tidied(chars, [start, end], wholeWords) {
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

// The nearest word after a place (by 1) or before it (by -1), if there is one.
function wordBeside(chars, at, by) {
  for (let i = by > 0 ? at : at - 1; i >= 0 && i < chars.length; i += by) {
    if (/[\p{L}\p{N}]/u.test(chars[i])) return tidied(chars, [i, i + 1], true);
  }
  return null;
}

// A new span starts on a word, so that keys can take it from there.
export function spanBeside(chars, [start, end], concept) {
  const word = wordBeside(chars, end, 1) ?? wordBeside(chars, start, -1) ?? tidied(chars, [0, chars.length]);
  return word ? [{ fragments: [word], concept, attributes: [] }] : [];
}

// Puts a span's last fragment on the next or the previous word.
function hop(chars, { fragments }, by) {
  const word = wordBeside(chars, fragments.at(-1)[by > 0 ? 1 : 0], by);
  if (word && word[0] >= (fragments.at(-2)?.[1] ?? 0)) fragments.splice(-1, 1, word);
}

// Where the typed words stand nearest to a place, in any case and with any spacing.
function findWords(chars, typed, near) {
  const text = chars.join("");
  const pattern = typed
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const matches = pattern ? [...text.matchAll(new RegExp(pattern, "giu"))] : [];
  const unit = unitOffsets(text)(near);
  const [best] = matches.sort((a, b) => Math.abs(a.index - unit) - Math.abs(b.index - unit));
  if (!best) return null;
  const start = Array.from(text.slice(0, best.index)).length;
  return [start, start + Array.from(best[0]).length];
}

function editorHints(draft, hasLists) {
  const keys = [
    [[",", "."], draft.kind === "span" ? "previous or next span" : "previous or next word"],
    [["←", "→"], "its end"],
    [["Shift", "←", "→"], "its start"],
    [["↑", "↓"], "its concept"],
    [["+"], "a fragment"],
    [["/"], "find words"],
    draft.rivals?.length > 1 && [["1", "2"], "that version’s boundaries"],
    hasLists && [["="], "its values"],
  ];
  return keyHints(keys.filter(Boolean));
}

export function keyHints(keys) {
  const hint = ([names, words]) =>
    element(
      "span",
      {},
      names.map((name) => [element("kbd", {}, name), " "]),
      words,
    );
  return element("p", { class: "muted hints" }, keys.map(hint));
}

// A list for each attribute that the concept has had, with the values that any version gives first.
function valueLists(draft, span, known, picked) {
  const given = [span, ...(draft.rivals ?? []).flat()];
  const names = new Set([
    ...given.flatMap((rival) => rival.attributes.map(([name]) => name)),
    ...Object.keys(known ?? {}),
  ]);
  return [...names].map((name) => {
    const values = new Set([...given.flatMap((rival) => valuesOf(rival, name)), ...(known?.[name] ?? [])]);
    const pick = (chosen) => {
      span.attributes = [
        ...span.attributes.filter(([other]) => other !== name),
        ...chosen.map((value) => [name, value]),
      ];
      picked();
    };
    const options = [...[...values].map((value) => [value]), []];
    const list = picker(name, options, valuesOf(span, name), (chosen) => chosen.join(", ") || "(none)", pick);
    return element("label", { class: "value" }, element("bdi", { class: "muted" }, name), " ", list);
  });
}

export function editorPanel(draft, chars, concepts, values, crossed, { changed, moved, save, remove, cancel }) {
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
    const written = () => span.attributes.map((pair) => pair.join(": ")).join("; ");
    const field = element("input", {
      "aria-label": "Attributes",
      placeholder: "Details, such as “side: left”",
      value: written(),
      oninput: retype,
    });
    const picked = () => {
      field.value = written();
      moved();
    };
    return element(
      "div",
      { class: `draft-row ${i === draft.active ? "current" : ""}` },
      element("button", { class: "quote", dir: "auto", onclick: activate }, element("q", {}, quoteOf(chars, span))),
      element("select", { "aria-label": "Concept", onchange: pick }, choices),
      valueLists(draft, span, values[span.concept], picked),
      field,
      (draft.kind === "edit" || draft.spans.length > 1) && element("button", { onclick: drop }, "Leave out"),
    );
  });
  const another = () => {
    const last = draft.spans.at(-1);
    draft.active = draft.spans.length;
    draft.spans.push(...spanBeside(chars, last?.fragments.at(-1) ?? draft.near, last?.concept ?? concepts[0]));
    changed();
  };
  // The panel is not drawn anew meanwhile, since that would take the field from under the typist.
  const find = ({ target }) => {
    const fragment = findWords(chars, target.value, draft.near[0]);
    target.setAttribute("aria-invalid", !fragment && Boolean(target.value.trim()));
    if (!fragment) return;
    editorSelection(draft, fragment, concepts[0], false);
    rows[draft.active]?.querySelector("q").replaceChildren(quoteOf(chars, draft.spans[draft.active]));
    moved();
  };
  const titles = { add: "Add a span that all coders missed", edit: "Your own version", span: "Change this span" };
  const saving = draft.spans.length || draft.kind === "add" ? "Save" : "Save, with no span here";
  return element(
    "div",
    { class: "panel" },
    element(
      "div",
      { class: "draft-title" },
      element("b", {}, titles[draft.kind]),
      element("input", { class: "find", "aria-label": "Find words", placeholder: "Type its words", oninput: find }),
    ),
    rows,
    crossed.length > 0 &&
      element(
        "p",
        { class: "late" },
        `This overlaps ${[...new Set(crossed.map((mark) => `${describe(mark)} (${mark.state})`))].join(" and ")}. Both can end up in the result.`,
      ),
    editorHints(
      draft,
      rows.some((row) => row.querySelector(".value")),
    ),
    element(
      "div",
      { class: "keys" },
      keyButton("Enter", saving, save, "main"),
      draft.kind !== "add" && element("button", { onclick: another }, "Another span"),
      draft.kind === "span" && keyButton("Delete", "Remove this span", remove),
      keyButton("Esc", "Cancel", cancel),
    ),
  );
}

export const overlap = (a, b) => a.fragments.some(([s, e]) => b.fragments.some(([t, f]) => s < f && t < e));
const rivalOf = (span, version) => version.find((rival) => overlap(rival, span)) ?? version[0];

// Returns whether the key was one of the editor's.
export function editorKey(draft, chars, concepts, key, event) {
  const span = draft.spans[draft.active];
  const sideways = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const upright = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (!span) return false;
  draft.edge = sideways && event.shiftKey ? 0 : 1;
  if (sideways) nudge(chars, span, draft.edge, sideways);
  else if (upright) span.concept = concepts.at((concepts.indexOf(span.concept) + upright) % concepts.length);
  else if (draft.rivals?.[key - 1]) span.fragments = structuredClone(rivalOf(span, draft.rivals[key - 1]).fragments);
  else if (STEPS[key]) hop(chars, span, STEPS[key]);
  else if (key === "+") span.fragments.push(...[wordBeside(chars, span.fragments.at(-1)[1], 1)].filter(Boolean));
  else return false;
  return true;
}

export function editorSelection(draft, fragment, concept, addsFragment) {
  const span = (draft.spans[draft.active] ??= { fragments: [], concept, attributes: [] });
  const others = addsFragment ? span.fragments.filter(([s, e]) => e < fragment[0] || s > fragment[1]) : [];
  span.fragments = [...others, fragment].sort((a, b) => a[0] - b[0]);
}
