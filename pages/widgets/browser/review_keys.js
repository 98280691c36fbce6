// The review's keys, and what each does at the dispute on screen.

import { reversed } from "./list_editor.js";
import { draw, undo } from "./queue.js";
import { answer, documentOf, toggleGroup } from "./review_answers.js";
import { addRelation, addSpan, changeNearestSpan, editDispute, pressInDraft } from "./review_drafts.js";
import { answerWords, inWords, valuesOf, versionKeys } from "./review_panels.js";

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

// Over a pair's candidates, the keys mean what they meant to the two coders.
function labelCommands(coders, about, choose) {
  const [[span]] = coders;
  const unlabelled = span.attributes.filter(([name]) => !["label", "time", "status"].includes(name));
  const as = (label) =>
    choose("edit", [{ ...span, attributes: [...unlabelled, ["label", label]] }], `Labelled ${about} ${label}`);
  // A positive may need its time, so P takes a coder's own.
  const positive = coders.filter(([own]) => valuesOf(own, "label").includes("positive"));
  const p = positive.length === 1 && {
    p: [answerWords(positive[0][0]), choose("take", positive[0], `Labelled ${about} positive`)],
  };
  const labels = {
    n: ["Negative", as("negative")],
    i: ["Invalid", as("invalid")],
    x: ["Leave it out", choose("neither", [], `Left out ${about}`)],
  };
  return [p, labels];
}

function canKeepAll({ about, choices }, coders) {
  if (about === "answer") return choices.questions[coders[0][0].question]?.kind === "several";
  return about === "relation" || !exclusive(coders);
}

function answerCommands(review, quoted, choose) {
  const { current, data } = review;
  const results = current.versions.map((version) => version.result);
  const coders = current.versions.filter((version) => !version.drawn).map((version) => version.result);
  const about = quoted(results[0]);
  if (current.suspect?.problem === "missed") {
    return {
      y: ["Yes, add it", choose("add", results[0], `Added ${about}`)],
      n: ["No, leave it out", choose("neither", [], `Left ${about} unmarked`)],
    };
  }
  const take = (result, i) =>
    choose(
      (current.suspect && i) || i >= coders.length ? "edit" : "take",
      result,
      current.about === "answer" ? `Chose ${quoted(result)}` : `Took version ${i + 1}, ${quoted(result)}`,
    );
  const drop = choose("neither", [], `Dropped ${about}`);
  const keepAll =
    coders.length < results.length ? "Keep the coders’ versions" : coders.length > 2 ? "Keep all" : "Keep both";
  const disputed =
    results.length === 1
      ? { y: ["Yes, keep it", choose("take", results[0], `Kept ${about}`)], n: ["No, drop it", drop] }
      : {
          ...Object.fromEntries(results.map((result, i) => [versionKeys(current)[i], [null, take(result, i)]])),
          ...(coders.length > 1 &&
            canKeepAll(current, coders) && {
              b: [keepAll, choose("both", coders.flat(), `Kept ${quoted(coders.flat())}`)],
            }),
          n: [
            current.about === "answer" ? "Leave it unanswered" : results.length > 2 ? "None of them" : "Neither",
            drop,
          ],
        };
  if (current.about === "relation" && results.length === 1) {
    const turned = results[0].map(reversed);
    return { ...disputed, r: ["Reverse it", choose("edit", turned, `Reversed it: ${quoted(turned)}`)] };
  }
  const [positive, labels] = data.candidates && coders.length === 2 ? labelCommands(coders, about, choose) : [];
  return { ...positive, ...disputed, ...labels };
}

// What can be done now: each has its key, its label and its effect.
export function commands(review) {
  const { current, group } = review;
  const always = { u: ["Undo", () => undo(review)] };
  if (!current) return { answers: {}, others: always };
  const { chars } = documentOf(review, current.document);
  const add = chars.length > 0 && {
    a: ["Add a missed span", () => addSpan(review)],
    m: ["Modify a span", () => changeNearestSpan(review)],
    ...(current.choices.relations.length > 0 && { l: ["Link two spans", () => addRelation(review)] }),
  };
  if (!current.id) return { answers: {}, others: { ...add, ...always } };
  const quoted = (result) => result.map((part) => inWords(chars, part)).join(" and ");
  const about = quoted(current.versions[0].result);
  const choose = (kind, result, words) => () => answer(review, kind, result, words);
  const answers = answerCommands(review, quoted, choose);
  const explain = () => {
    draw(Object.assign(review, { remark: review.remark ?? { comment: "", cause: "" } }));
    review.comment.focus();
  };
  const comment = { c: ["Comment or cause", explain] };
  if (group) return { answers, others: { g: [null, () => toggleGroup(review)], ...comment, ...always } };
  const widen = () => draw(Object.assign(review, { wide: !review.wide }));
  const every = current.alike === 2 ? "both" : `all ${current.alike}`;
  const repeated = current.alike > 1 && current.status === "open";
  return {
    answers: { ...answers, ...(repeated && { g: [`Answer for ${every} like this…`, () => toggleGroup(review)] }) },
    others: {
      s: ["Skip", choose("skip", [], `Skipped ${about}`)],
      f: ["Flag for discussion", choose("flag", [], `Flagged ${about}`)],
      ...always,
      e: [current.about === "answer" ? "Another answer" : "Edit", () => editDispute(review)],
      ...add,
      ...(current.about !== "answer" && { w: [review.wide ? "Snippet" : "Whole document", widen] }),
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
