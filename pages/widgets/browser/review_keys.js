// The review's keys, and what each does at the dispute on screen.

import { draw, undo } from "./queue.js";
import { answer, documentOf, toggleGroup } from "./review_answers.js";
import { addSpan, changeNearestSpan, edit, pressInDraft } from "./review_drafts.js";
import { answerWords, quoteOf, valuesOf } from "./review_panels.js";

// A candidate cannot be both positive and negative.
function exclusive(versions) {
  const said = versions
    .flat()
    .flatMap((span) =>
      span.attributes
        .filter(([name]) => name === "label" || name === "status")
        .map((pair) => [span.fragments, span.concept, ...pair]),
    );
  const distinct = (length) => new Set(said.map((claim) => JSON.stringify(claim.slice(0, length)))).size;
  return distinct(3) < distinct(4);
}

// What can be done now: each has its key, its label and its effect.
export function commands(review) {
  const { current, group } = review;
  const always = { u: ["Undo", () => undo(review)] };
  if (!current) return { answers: {}, others: always };
  const add = {
    a: ["Add a missed span", () => addSpan(review)],
    m: ["Modify a span", () => changeNearestSpan(review)],
  };
  if (!current.id) return { answers: {}, others: { ...add, ...always } };
  const spans = current.versions.map((version) => version.spans);
  const coders = current.versions.filter((version) => !version.drawn).map((version) => version.spans);
  const { chars } = documentOf(review, current.document);
  const quoted = (version) => version.map((span) => `“${quoteOf(chars, span).slice(0, 50)}”`).join(" and ");
  const about = quoted(spans[0]);
  const take = (version, i) =>
    choose(
      (current.suspect && i) || i >= coders.length ? "edit" : "take",
      version,
      `Took version ${i + 1}, ${quoted(version)}`,
    );
  const choose = (kind, chosen, words) => () => answer(review, kind, chosen, words);
  const missed = current.suspect?.problem === "missed" && {
    y: ["Yes, add it", choose("add", spans[0], `Added ${about}`)],
    n: ["No, leave it out", choose("neither", [], `Left ${about} unmarked`)],
  };
  const keepAll =
    coders.length < spans.length ? "Keep the coders’ versions" : coders.length > 2 ? "Keep all" : "Keep both";
  const disputed =
    spans.length === 1
      ? {
          y: ["Yes, keep it", choose("take", spans[0], `Kept ${about}`)],
          n: ["No, drop it", choose("neither", [], `Dropped ${about}`)],
        }
      : {
          ...Object.fromEntries(spans.map((version, i) => [i + 1, [null, take(version, i)]])),
          ...(coders.length > 1 &&
            !exclusive(coders) && { b: [keepAll, choose("both", coders.flat(), `Kept ${quoted(coders.flat())}`)] }),
          n: [spans.length > 2 ? "None of them" : "Neither", choose("neither", [], `Dropped ${about}`)],
        };
  // Over a pair's candidates, the keys mean what they meant to the two coders.
  const unlabelled = spans[0][0].attributes.filter(([name]) => !["label", "time", "status"].includes(name));
  const as = (label) =>
    choose("edit", [{ ...spans[0][0], attributes: [...unlabelled, ["label", label]] }], `Labelled ${about} ${label}`);
  // A positive may need its time, so P takes a coder's own.
  const positive = coders.filter(([span]) => valuesOf(span, "label").includes("positive"));
  const labelled = review.data.candidates && coders.length === 2;
  const p = labelled &&
    positive.length === 1 && {
      p: [answerWords(positive[0][0]), choose("take", positive[0], `Labelled ${about} positive`)],
    };
  const labels = labelled && {
    n: ["Negative", as("negative")],
    i: ["Invalid", as("invalid")],
    x: ["Leave it out", choose("neither", [], `Left out ${about}`)],
  };
  const answers = missed || { ...p, ...disputed, ...labels };
  const explain = () => {
    draw(Object.assign(review, { remark: review.remark ?? { comment: "", cause: "" } }));
    review.comment.focus();
  };
  const comment = { c: ["Comment or cause", explain] };
  if (group) return { answers, others: { g: [null, () => toggleGroup(review)], ...comment, ...always } };
  const widen = () => draw(Object.assign(review, { wide: !review.wide }));
  const repeated = current.alike > 1 && current.status === "open";
  return {
    answers: {
      ...answers,
      ...(repeated && {
        g: [
          `Answer for ${current.alike === 2 ? "both" : `all ${current.alike}`} like this…`,
          () => toggleGroup(review),
        ],
      }),
    },
    others: {
      s: ["Skip", choose("skip", [], `Skipped ${about}`)],
      f: ["Flag for discussion", choose("flag", [], `Flagged ${about}`)],
      ...always,
      e: ["Edit", () => edit(review, "edit", spans[0])],
      ...add,
      w: [review.wide ? "Snippet" : "Whole document", widen],
      ...comment,
    },
  };
}

// The keys that are no letters or digits. Returns whether it took the key.
export function pressOther(review, event) {
  if (review.draft) return pressInDraft(review, event);
  if (event.key !== "Escape" || !review.group) return false;
  toggleGroup(review);
  return true;
}

export function pressInField(review, event) {
  const [field] = event.composedPath();
  if (!["Enter", "Escape"].includes(event.key)) return false;
  review.root.focus();
  // Words that were typed to be found lead back to the keys, so that the concept can follow.
  if (field.matches(".find")) draw(review);
  else if (review.draft) pressInDraft(review, event);
  return true;
}
