// The reviewer's own spans: drawing one, changing one, and saving it.

import { draw, say, show } from "./queue.js";
import { answer, documentOf, extentOf, submit, usualConcept } from "./review_answers.js";
import { quoteOf } from "./review_panels.js";
import { STEPS, editorKey, editorSelection, spanBeside, tidied } from "./span_editor.js";

export function edit(review, kind, spans, mark, active = 0) {
  const near = mark?.fragments[0] ?? extentOf(review.current);
  review.draft = { kind, mark, near, active, spans: structuredClone(spans) };
  if (kind !== "edit") review.overrule = false;
  draw(review);
  review.root.focus({ preventScroll: true });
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
  return marks.sort((a, b) => a.fragments[0][0] - b.fragments[0][0] || a.place.localeCompare(b.place));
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
  const kept = draft.spans.filter((_, i) => !removing || i !== active);
  const spans = kept.map(({ fragments, concept, attributes }) => ({ fragments, concept, attributes }));
  const { chars } = documentOf(review, current.document);
  const quoted = (removing ? [draft.spans[active]] : spans)
    .map((span) => `“${quoteOf(chars, span).slice(0, 50)}”`)
    .join(" and ");
  if (kind === "edit") return answer(review, "edit", spans, `Saved your own version, ${quoted || "with no span"}`);
  if (kind === "add" && !spans.length) return say(review, "Select the words first.");
  const own = { document: current.document, place: mark?.place ?? null, spans, seen: mark?.seen ?? null, overrule };
  const words = kind === "add" ? "Added" : removing ? "Removed" : "Changed the span to";
  submit(
    review,
    kind === "add" ? "add" : spans.length ? "edit" : "remove",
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
  if (review.group || (!fragment && (!clicked || draft))) return;
  if (!fragment) return changeSpan(review, clicked);
  const overlaps = (span) => span.fragments.some(([s, e]) => s < fragment[1] && e > fragment[0]);
  const rival = current.versions.find((version) => version.spans.some(overlaps))?.spans;
  review.draft ??= {
    kind: rival ? "edit" : "add",
    near: fragment,
    active: rival?.findIndex(overlaps) ?? 0,
    spans: structuredClone(rival ?? []),
  };
  editorSelection(review.draft, fragment, usualConcept(review), event.ctrlKey || event.metaKey);
  getSelection().removeAllRanges();
  draw(review);
}
