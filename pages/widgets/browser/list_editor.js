// A draft of an answer or of some relations, whose parts the reviewer picks from lists.

import { element, keyButton, picker, same } from "./elements.js";
import { inWords, quoteOf } from "./review_panels.js";
import { STEPS, keyHints } from "./span_editor.js";

export const reversed = (link) => ({ ...link, source: link.target, target: link.source });

function step(options, value, by) {
  const at = options.findIndex((option) => same(option, value));
  return options.at((at + by) % options.length) ?? value;
}

function answerRow(answer, { kind, values }) {
  const type = ({ target }) => (answer.value = target.value);
  const field =
    kind === "number"
      ? element("input", { "aria-label": "Answer", inputmode: "decimal", value: answer.value, oninput: type })
      : picker("Answer", values, answer.value, String, (value) => (answer.value = value));
  return element("div", { class: "draft-row" }, element("bdi", {}, answer.question), field);
}

function relationRow(draft, i, chars, { ends, types }, { changed, moved }) {
  const link = draft.result[i];
  const words = (span) => `“${quoteOf(chars, span).slice(0, 40)}” (${span.concept})`;
  const set = (part) => (value) => {
    link[part] = value;
    (draft.kind === "add" && part !== "type" ? changed : moved)();
  };
  const splice = (...links) => {
    draft.result.splice(i, 1, ...links);
    changed();
  };
  return element(
    "div",
    { class: "draft-row" },
    picker("From", ends, link.source, words, set("source")),
    picker("Type", types, link.type, String, set("type")),
    picker("To", ends, link.target, words, set("target")),
    element("button", { onclick: () => splice(reversed(link)) }, "Reverse"),
    draft.kind === "edit" && element("button", { onclick: () => splice() }, "Leave out"),
  );
}

// The relations that either of the draft's spans has already.
function standingLinks({ result: [{ source, target }] }, chars, links, unlink) {
  const touches = ({ link }) => [link.source, link.target].some((end) => same(end, source) || same(end, target));
  const row = (standing) => {
    const whose = standing.theirs ? `Remove it, overruling ${standing.theirs.by.join(" and ")}` : "Remove it";
    return element(
      "p",
      { class: "standing" },
      element("bdi", {}, inWords(chars, standing.link)),
      " ",
      element("button", { onclick: () => unlink(standing) }, whose),
    );
  };
  return links.filter(touches).map(row);
}

// `lists` are the question's kind and values, or the spans and types that a relation can have.
export function listPanel(draft, chars, lists, handlers) {
  const isAnswer = draft.about === "answer";
  const rows = draft.result.map((part, i) =>
    isAnswer ? answerRow(part, lists) : relationRow(draft, i, chars, lists, handlers),
  );
  const hints = isAnswer
    ? [lists.kind !== "number" && [["↑", "↓"], "another value"]]
    : [
        [["↑", "↓"], "its type"],
        [["←", "→"], "reverse it"],
        [[",", "."], "lead it to the previous or next span"],
        draft.kind === "edit" && [["+"], "another relation"],
      ];
  const title =
    draft.kind === "add" ? "Add a relation that all coders missed, or remove one" : `Your own ${draft.about}`;
  return element(
    "div",
    { class: "panel" },
    element("b", {}, title),
    rows,
    draft.kind === "add" && standingLinks(draft, chars, lists.links, handlers.unlink),
    keyHints(hints.filter(Boolean)),
    element(
      "div",
      { class: "keys" },
      keyButton("Enter", "Save", handlers.save, "main"),
      keyButton("Esc", "Cancel", handlers.cancel),
    ),
  );
}

// Keys change the last row. Returns whether the key was one of the editor's.
export function listKey(draft, lists, key) {
  const last = draft.result.at(-1);
  const upright = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (!last) return false;
  if (draft.about === "answer") {
    if (upright) last.value = step(lists.values, last.value, upright);
    return Boolean(upright);
  }
  const others = lists.ends.filter((end) => !same(end, last.source));
  if (upright) last.type = step(lists.types, last.type, upright);
  else if (key === "ArrowLeft" || key === "ArrowRight") Object.assign(last, reversed(last));
  else if (STEPS[key]) last.target = step(others, last.target, STEPS[key]);
  else if (key === "+" && draft.kind === "edit") draft.result.push({ ...last, attributes: [] });
  else return false;
  return true;
}
