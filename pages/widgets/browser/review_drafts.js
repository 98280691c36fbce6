// The reviewer's own spans, answers and relations: making one, changing one, and saving it.

import { listKey } from "./list_editor.js";
import { draw, say, show } from "./queue.js";
import { answer, documentOf, extentOf, submit, usualConcept } from "./review_answers.js";
import { inWords } from "./review_panels.js";
import { STEPS, editorKey, editorSelection, spanBeside, tidied } from "./span_editor.js";

const bare = ({ fragments, concept, attributes }) => ({ fragments, concept, attributes });
const inTextOrder = (a, b) => a.fragments[0][0] - b.fragments[0][0] || a.place.localeCompare(b.place);

function edit(review, kind, spans, mark, active = 0) {
  const near = mark?.fragments[0] ?? extentOf(review.current);
  const rivals = kind === "edit" ? review.current.versions.map((version) => version.spans) : [];
  open(review, { kind, mark, near, active, rivals, spans: structuredClone(spans) });
}

function open(review, draft) {
  Object.assign(review, { draft, overrule: review.overrule && draft.kind === "edit" });
  draw(review);
  review.root.focus({ preventScroll: true });
}

// A draft that is picked from lists has a `result` in place of spans.
export function editDispute(review) {
  const { about, versions } = review.current;
  if (about === "span") return edit(review, "edit", versions[0].spans);
  open(review, { kind: "edit", about, result: structuredClone(versions[0].result) });
  review.question.querySelector("input")?.select();
}

export function listsOf(review) {
  const { choices, document, versions } = review.current;
  if (review.draft?.about === "answer") return choices.questions[versions[0].result[0].question] ?? { values: [] };
  const { marks, links } = documentOf(review, document);
  const standing = marks.filter(isEditable).sort(inTextOrder);
  return { ends: standing.map(bare), types: choices.relations, links };
}

export function addRelation(review) {
  const { ends, types } = listsOf(review);
  if (ends.length < 2) return say(review, "A relation needs two spans that are agreed or settled.");
  const after = ends.findIndex((span) => span.fragments[0][0] >= extentOf(review.current)[0]);
  const [source, target] = ends.slice(after < 0 ? -2 : Math.min(after, ends.length - 2));
  open(review, { kind: "add", about: "relation", result: [{ source, type: types[0], target, attributes: [] }] });
}

export function removeRelation(review, { link, place, beside, seen, theirs }) {
  const { current } = review;
  const words = `Removed ${inWords(documentOf(review, current.document).chars, link)}, in ${current.document}.`;
  submit(
    review,
    "remove",
    [{ document: current.document, place, result: beside, seen, overrule: Boolean(theirs) }],
    words,
  );
  show(review, current);
}

export function addSpan(review) {
  const { chars } = documentOf(review, review.current.document);
  edit(review, "add", spanBeside(chars, extentOf(review.current), usualConcept(review)));
}

// The spans that stand outside the dispute and can be changed, in the order of the text.
function standingSpans(review) {
  const marks = documentOf(review, review.current.document).marks.filter(
    (mark) => isEditable(mark) && mark.place !== review.current.id,
  );
  return marks.sort(inTextOrder);
}

function changeSpan(review, chosen) {
  const { marks } = documentOf(review, review.current.document);
  const together = marks.filter((mark) => mark.place === chosen.place);
  edit(review, "span", together, chosen, together.indexOf(chosen));
}

export function changeNearestSpan(review) {
  const [start, end] = extentOf(review.current);
  const gap = ({ fragments }) => Math.max(0, fragments[0][0] - end, start - fragments.at(-1)[1]);
  const [nearest] = standingSpans(review).sort((a, b) => gap(a) - gap(b));
  if (nearest) changeSpan(review, nearest);
  else say(review, "This document has no agreed or settled span to change.");
}

function changeNextSpan(review, by) {
  const all = standingSpans(review);
  const at = all.findIndex((mark) => JSON.stringify(mark) === JSON.stringify(review.draft.mark));
  if (all.length) changeSpan(review, all.at((at + by) % all.length));
}

export const closeDraft = (review) =>
  draw(Object.assign(review, { draft: null, overrule: review.overrule && review.draft.kind === "edit" }));

// To remove the active span is to save the others, of which a settled dispute can have some.
export function saveDraft(review, removing = false) {
  const { current, draft, overrule } = review;
  const { kind, mark, active } = draft;
  const result = draft.result ?? draft.spans.filter((_, i) => !removing || i !== active).map(bare);
  const { chars } = documentOf(review, current.document);
  const quoted = (removing ? [draft.spans[active]] : result).map((part) => inWords(chars, part)).join(" and ");
  if (kind === "edit") return answer(review, "edit", result, `Saved your own version, ${quoted || "with nothing"}`);
  if (kind === "add" && !result.length) return say(review, "Select the words first.");
  const own = { document: current.document, place: mark?.place ?? null, result, seen: mark?.seen ?? null, overrule };
  const words = kind === "add" ? "Added" : removing ? "Removed" : "Changed the span to";
  submit(
    review,
    kind === "add" ? "add" : result.length ? "edit" : "remove",
    [own],
    `${words} ${quoted}, in ${current.document}.`,
  );
  show(review, current);
}

export function pressInDraft(review, event) {
  const [{ draft }, { key }] = [review, event];
  const { chars } = documentOf(review, review.current.document);
  if (key === "Escape") closeDraft(review);
  else if (key === "Enter" && event.composedPath()[0].tagName !== "BUTTON") saveDraft(review);
  else if (draft.result) {
    if (!listKey(draft, listsOf(review), key)) return false;
    draw(review);
  } else if (key === "=") review.question.querySelector(".current .value select")?.focus();
  else if (key === "Delete" && draft.kind === "span") saveDraft(review, true);
  else if (STEPS[key] && draft.kind === "span") changeNextSpan(review, STEPS[key]);
  else if (key === "/") review.question.querySelector(".find").select();
  else if (editorKey(draft, chars, Object.keys(review.data.guidelines), key, event)) draw(review);
  else return false;
  return true;
}

export const isEditable = (mark) => mark.state !== "in dispute";

export function selected(review, event) {
  const { current, draft } = review;
  const range = review.drawn?.selection();
  const { chars, marks } = documentOf(review, current.document);
  const fragment =
    range &&
    tidied(
      chars,
      range.map((at) => at + review.from),
      !event.altKey,
    );
  const ribbon = event.target.closest(".ribbon");
  const at = range && range[0] + review.from;
  const clicked = marks
    .filter(isEditable)
    .find((mark) => (ribbon ? mark.place === ribbon.dataset.key : mark.fragments.some(([s, e]) => s < at && at < e)));
  if (review.group || draft?.result || (!fragment && (!clicked || draft))) return;
  if (!fragment) return changeSpan(review, clicked);
  const overlaps = (span) => span.fragments.some(([s, e]) => s < fragment[1] && e > fragment[0]);
  const rivals = current.about === "span" ? current.versions.map((version) => version.spans) : [];
  const rival = rivals.find((spans) => spans.some(overlaps));
  review.draft ??= {
    kind: rival ? "edit" : "add",
    near: fragment,
    rivals: rival ? rivals : [],
    active: rival?.findIndex(overlaps) ?? 0,
    spans: structuredClone(rival ?? []),
  };
  editorSelection(review.draft, fragment, usualConcept(review), event.ctrlKey || event.metaKey);
  getSelection().removeAllRanges();
  draw(review);
}
