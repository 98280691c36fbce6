// The reviewer's own spans: drawing one, changing one, and saving it.

function edit(review, kind, spans, mark) {
  const near = mark?.fragments[0] ?? extentOf(review.current);
  review.draft = { kind, mark, near, active: 0, spans: structuredClone(spans) };
  render(review);
  review.root.focus({ preventScroll: true });
}

function addSpan(review) {
  const { chars } = documentOf(review, review.current.document);
  edit(review, "add", spanBeside(chars, extentOf(review.current), usualConcept(review)));
}

// The spans that stand outside the dispute and can be changed, in the order of the text.
function standingSpans(review) {
  const marks = documentOf(review, review.current.document).marks.filter((mark) => isEditable(mark) && mark.place !== review.current.id);
  const places = new Map(marks.toReversed().map((mark) => [mark.place, mark]));
  return [...places.values()].sort((a, b) => a.fragments[0][0] - b.fragments[0][0] || a.place.localeCompare(b.place));
}

function changeSpan(review, chosen) {
  const { marks } = documentOf(review, review.current.document);
  edit(review, "span", marks.filter((mark) => mark.place === chosen.place), chosen);
}

function changeNearestSpan(review) {
  const [start, end] = extentOf(review.current);
  const gap = ({ fragments }) => Math.max(0, fragments[0][0] - end, start - fragments.at(-1)[1]);
  const [nearest] = standingSpans(review).sort((a, b) => gap(a) - gap(b));
  if (nearest) changeSpan(review, nearest);
  else say(review, "This document has no agreed span to change.");
}

function changeNextSpan(review, by) {
  const all = standingSpans(review);
  const at = all.findIndex((mark) => mark.place === review.draft.mark.place);
  if (all.length) changeSpan(review, all.at((at + by) % all.length));
}

function saveDraft(review, spans = review.draft.spans) {
  const { kind, mark } = review.draft;
  const plain = spans.map(({ fragments, concept, attributes }) => ({ fragments, concept, attributes }));
  if (kind === "edit") return answer(review, "edit", plain, "Saved your own version");
  if (kind === "add" && !plain.length) return say(review, "Select the words first.");
  const one = { document: review.current.document, place: mark?.place ?? null, spans: plain, seen: mark?.seen ?? null };
  const [done, words] = kind === "add" ? ["add", "Added the span."] : plain.length ? ["edit", "Changed the span."] : ["remove", "Removed the span."];
  submit(review, done, [one], words);
  show(review, review.current);
}

function pressInDraft(review, key, event) {
  const { draft } = review;
  const { chars } = documentOf(review, review.current.document);
  const saves = key === "Enter" && event.composedPath()[0].tagName !== "BUTTON";
  if (key === "Escape") render(Object.assign(review, { draft: null }));
  // A sentence that starts with A and ends with Enter must not add a span.
  else if (/^\p{L}$/u.test(key) || (saves && event.timeStamp < review.typingUntil)) {
    review.typingUntil = event.timeStamp + TYPING_PAUSE;
    say(review, "That looks like typing, so nothing was saved. Press / to find words, or Esc to cancel.");
  } else if (saves) event.repeat || saveDraft(review);
  else if (key === "Delete" && draft.kind === "span") saveDraft(review, []);
  else if (STEPS[key] && draft.kind === "span") changeNextSpan(review, STEPS[key]);
  else if (key === "/") review.question.querySelector(".find").select();
  else if (editorKey(draft, chars, Object.keys(review.data.guidelines), key, event)) render(review);
  else return false;
  return true;
}

const isEditable = (mark) => ["agreed", "marked", "added"].includes(mark.state);

function selected(review, event) {
  const { current, draft } = review;
  const range = review.drawn?.selection();
  const { chars, marks } = documentOf(review, current.document);
  const fragment = range && tidied(chars, range.map((at) => at + review.from), !event.altKey);
  const ribbon = event.target.closest(".ribbon");
  const at = range && range[0] + review.from;
  const clicked = marks
    .filter(isEditable)
    .find((mark) => (ribbon ? mark.place === ribbon.dataset.key : mark.fragments.some(([s, e]) => s < at && at < e)));
  if (review.group || (!fragment && (!clicked || draft))) return;
  if (!fragment) return changeSpan(review, clicked);
  const rival = current.versions.flatMap((v) => v.spans).find((span) => span.fragments.some(([s, e]) => s < fragment[1] && e > fragment[0]));
  review.draft ??= { kind: rival ? "edit" : "add", near: fragment, active: 0, spans: rival ? [structuredClone(rival)] : [] };
  editorSelection(review.draft, fragment, usualConcept(review), event.ctrlKey || event.metaKey);
  getSelection().removeAllRanges();
  render(review);
}
