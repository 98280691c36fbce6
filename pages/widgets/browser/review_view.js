// Draws the review from its state.

import { element, plural } from "./elements.js";
import { listPanel } from "./list_editor.js";
import { stored } from "./outbox.js";
import { commandButtons, draw, pendingOf } from "./queue.js";
import { documentOf, exceptionsKey, extentOf, ticked, toggleGroup } from "./review_answers.js";
import { closeDraft, isEditable, listsOf, removeRelation, saveDraft } from "./review_drafts.js";
import { commands } from "./review_keys.js";
import {
  suggestionLine,
  contextPanels,
  describeLabelled,
  groupPanel,
  optionsOf,
  overrulingLine,
  ruleLines,
  sharedAttributes,
  spansIn,
  versionKeys,
  versionRow,
  withCodeNames,
} from "./review_panels.js";
import { describe, differingShades, drawText, scrollWithin } from "./ribbons.js";
import { editorPanel, inWord, overlap } from "./span_editor.js";

const AROUND = 170; // characters

export function renderText(review) {
  const { current, draft } = review;
  if (review.group) return;
  const { chars, marks } = documentOf(review, current.document);
  const whole = review.wide || !current.id || current.about === "answer";
  const drafted = draft?.spans ?? spansIn(draft?.result ?? []);
  let [from, to] = [Math.max(0, extentOf(current)[0] - AROUND), Math.min(chars.length, extentOf(current)[1] + AROUND)];
  while (inWord(chars, from)) from--;
  while (inWord(chars, to)) to++;
  // Keys can take a draft out of the snippet.
  if (whole || drafted.some((span) => span.fragments.some(([s, e]) => s < from || e > to)))
    [from, to] = [0, chars.length];
  const name = review.data.candidates ? describeLabelled : describe;
  const ribbon = (span, look, label, order, key) => ({
    fragments: span.fragments,
    look,
    label,
    title: label,
    order,
    key,
  });
  const number = (i) => (current.versions.length > 1 ? `${i + 1}: ` : "");
  const ends = (links, look, prefix, order) =>
    links.flatMap(({ source, type, target }) => [
      ribbon(source, look, `${prefix}${type} from ${source.concept}`, order),
      ribbon(target, look, `${prefix}${type} to ${target.concept}`, order),
    ]);
  const own = (draft?.spans ?? []).map((span, i) =>
    ribbon(span, i === draft.active ? "yours current" : "yours", `yours: ${name(span)}`, -1),
  );
  const rivals = current.versions.flatMap((version, i) =>
    current.about === "relation"
      ? ends(version.result, `side-${i % 4}`, number(i), i)
      : version.spans.map((span) => ribbon(span, `side-${i % 4}`, number(i) + name(span), i)),
  );
  // Other spans would bury a relation's two ends, and the text that a question is about.
  const isAboutSpans = draft ? Boolean(draft.spans) : !current.id || current.about === "span";
  const around = marks
    .filter((mark) => isAboutSpans && mark.place !== current.id)
    .map((mark) => ribbon(mark, "agreed", `${name(mark)} · ${mark.state}`, 99, isEditable(mark) && mark.place));
  const ribbons = [
    ...own,
    ...(draft?.about === "relation" ? ends(draft.result, "yours current", "yours: ", -1) : []),
    ...rivals,
    ...around,
  ];
  const lead = from ? "… " : "";
  review.from = from - lead.length;
  const inView = (fragments) =>
    fragments
      .filter(([s, e]) => s < to && e > from)
      .map(([s, e]) => [Math.max(s, from) - review.from, Math.min(e, to) - review.from]);
  const shown = ribbons
    .map((band) => ({ ...band, fragments: inView(band.fragments) }))
    .filter((band) => band.fragments.length);
  const picture = JSON.stringify([current.document, current.id, from, to, shown, review.text.clientWidth]);
  if (picture === review.picture) return;
  const moved = review.place !== (review.place = JSON.stringify([current.document, current.id, whole, from, to]));
  const { scrollTop } = review.text;
  review.picture = picture;
  review.text.classList.toggle("whole", whole);
  review.drawn = drawText(review.text, lead + chars.slice(from, to).join("") + (to < chars.length ? " …" : ""), shown);
  const options = optionsOf(current);
  const shades =
    options.length === 1 ? options[0].fragments.map((pair) => [...pair, "side-0"]) : differingShades(options);
  const first = review.drawn.shade(shades.map(([s, e, look]) => [s - review.from, e - review.from, look]));
  review.text.scrollTop = moved ? (first?.offsetTop ?? 0) - 70 : scrollTop;
  const active = [...review.text.querySelectorAll(".ribbon.current")];
  scrollWithin(review.text, active.at(draft?.edge === 0 ? 0 : -1)?.closest(".line"));
}

function renderQuestion(review) {
  const { current, draft, data } = review;
  const { answers, others } = commands(review);
  review.others.replaceChildren(...(draft ? [] : commandButtons(others)));
  if (!current) {
    const waiting = pendingOf(review).length > 0;
    return review.question.replaceChildren(
      element("p", { class: "ask" }, waiting ? "Loading the next disputes…" : data.finished),
    );
  }
  const source = documentOf(review, current.document);
  const { chars, marks, waiting, held_by: other } = source;
  const theirs = draft && draft.kind !== "edit" ? draft.mark?.theirs : current.theirs;
  const toggle = () => draw(Object.assign(review, { overrule: !review.overrule }));
  const overruling = theirs
    ? overrulingLine(
        chars,
        theirs,
        data.candidates ? describeLabelled : describe,
        current.about ?? "span",
        review.overrule,
        toggle,
      )
    : "";
  if (draft) {
    const handlers = {
      changed: () => draw(review),
      moved: () => renderText(review),
      save: () => saveDraft(review),
      remove: () => saveDraft(review, true),
      unlink: (standing) => removeRelation(review, standing),
      cancel: () => closeDraft(review),
    };
    if (draft.result)
      return review.question.replaceChildren(overruling, listPanel(draft, chars, listsOf(review), handlers));
    const own = draft.kind === "edit" ? current.id : draft.mark?.place;
    const crossed = marks.filter((mark) => mark.place !== own && draft.spans.some((span) => overlap(span, mark)));
    return review.question.replaceChildren(
      overruling,
      editorPanel(draft, chars, Object.keys(data.guidelines), current.choices.attributes, crossed, handlers),
    );
  }
  if (!current.id) {
    const rest = [
      waiting.open && `${plural(waiting.open, "dispute")} open`,
      waiting.tieBreak && `${waiting.tieBreak} in the tie-break list`,
    ].filter(Boolean);
    const left = rest.length
      ? `This document has ${rest.join(" and ")}, which this filter does not show.`
      : "Nothing is waiting in this document.";
    const words = `${left} You can still add a span, or change or remove one.`;
    return review.question.replaceChildren(element("p", { class: "ask" }, words));
  }
  const alone = current.suspect?.problem === "missed" ? "Add it" : "Keep it";
  const ask =
    (current.versions.length === 1 ? alone : "Which is right") +
    (review.group ? `, in ${plural(ticked(review)?.length ?? 0, "place")}?` : "?");
  const silent =
    current.silent && current.versions.length > 1
      ? `${plural(current.silent, "coder")} ${current.about === "answer" ? "gave none" : "marked nothing"}`
      : "";
  const kind =
    data.candidates && current.kind === "attribute"
      ? `${current.versions[0].spans[0].concept} · the labels differ`
      : current.kind;
  const facts = [
    kind,
    silent,
    current.document,
    current.status !== "open" && current.status,
    other && `${other} is in this document too`,
  ].filter(Boolean);
  // Once seen, it may have swayed the answer, even if it is hidden again before that.
  if (current.suggestion || current.suspect) review.advised.add(current.id);
  if (current.versions.some((version) => version.coders)) review.named.add(current.id);
  const { question } = current.versions[0].result[0];
  const shared = data.candidates ? [] : sharedAttributes(current);
  const agreed = describe(withCodeNames({ concept: "All agree on", attributes: shared }, source.codes));
  review.question.replaceChildren(
    element(
      "p",
      { class: "ask" },
      question && [element("bdi", {}, question === "labels" ? "A label of the document" : question), ". "],
      ask,
      " ",
      element("bdi", { class: "muted" }, facts.join(" · ")),
    ),
    overruling,
    ...current.versions.map((_, i) =>
      versionRow(current, source, i, answers[versionKeys(current)[i]]?.[1], data.candidates),
    ),
    shared.length ? element("p", { class: "muted" }, element("bdi", {}, agreed.replace(" · ", " "))) : "",
    element("div", { class: "keys" }, commandButtons(answers, "main")),
    ...ruleLines(current),
    suggestionLine(current),
  );
}

function tickMember(review, id, isTicked) {
  review.unticked[isTicked ? "delete" : "add"](id);
  stored(() => (localStorage[exceptionsKey(review)] = JSON.stringify([...review.unticked])));
  renderQuestion(review);
}

export function render(review) {
  const { current, data, group, remark } = review;
  review.root.classList.toggle("grouped", Boolean(group));
  review.root.classList.toggle("asking", current?.about === "answer");
  review.root.classList.toggle("textless", Boolean(current) && !documentOf(review, current.document).text);
  review.why.hidden = !remark;
  for (const name of ["comment", "cause"])
    if (review[name].value !== (remark?.[name] ?? "")) review[name].value = remark?.[name] ?? "";
  if (current) renderText(review);
  renderQuestion(review);
  const context = current?.id ? contextPanels(current, documentOf(review, current.document).chars, data) : [];
  const hasTip = current && current.about !== "answer" && !review.draft?.result;
  const tip = review.draft
    ? "With the mouse, select words in the text to set the boundaries; with Ctrl, to add a fragment; with Alt, to cut inside a word."
    : "Select words in the text to draw a span of your own. Click an agreed or settled span to change or remove it.";
  review.context.replaceChildren(...context.filter(Boolean), hasTip ? element("p", { class: "muted" }, tip) : "");
  // The list is drawn once, so that it stays where it was scrolled to.
  const listed = group?.members ?? group;
  if (listed === review.listed) return;
  review.listed = listed;
  const tick = (id, isTicked) => tickMember(review, id, isTicked);
  review.members.replaceChildren(group ? groupPanel(group, review.unticked, tick, () => toggleGroup(review)) : "");
}
