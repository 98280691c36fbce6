// The parts of the review widget that only show something.

import { element, keyButton, plural } from "./elements.js";
import { describe, differingShades } from "./ribbons.js";

export const quoteOf = (chars, span) => span.fragments.map(([s, e]) => chars.slice(s, e).join("")).join(" … ");

export const valuesOf = (span, wanted) => span.attributes.flatMap(([name, value]) => (name === wanted ? [value] : []));
const ANSWERED = ["label", "time", "status"];

// A candidate's label as its coder gave it, such as “Positive, before DCT”.
export function answerWords(span) {
  return ANSWERED.flatMap((name) => valuesOf(span, name))
    .join(", ")
    .replace(/^./, (first) => first.toUpperCase());
}

export function describeLabelled(span) {
  const rest = describe({ ...span, attributes: span.attributes.filter(([name]) => !ANSWERED.includes(name)) });
  return [rest, answerWords(span)].filter(Boolean).join(" · ");
}

export function optionsOf(item) {
  return item.versions.map((version, i) => ({
    fragments: version.spans.flatMap((span) => span.fragments),
    look: `side-${i % 4}`,
  }));
}

// A span's words, with those marked that not every version has.
function quoteWithDifferences(chars, span, shades) {
  return span.fragments.flatMap(([start, end], i) => [
    i ? " … " : "",
    shades
      .filter(([s, e]) => s >= start && e <= end)
      .map(([s, e, look]) => element(look === "shared" ? "span" : "mark", {}, chars.slice(s, e).join(""))),
  ]);
}

export function versionRow(item, chars, i, take, candidates) {
  const name = (span) => (candidates && answerWords(span)) || describe(span);
  const version = item.versions[i];
  const shades = differingShades(optionsOf(item));
  const labels = new Set(item.versions.flatMap((rival) => rival.spans.map(name)));
  const spans = version.spans.map((span) =>
    element(
      "span",
      { class: "span" },
      element(labels.size > 1 ? "mark" : "b", { class: "concept" }, element("bdi", {}, name(span))),
      element("q", { dir: "auto" }, quoteWithDifferences(chars, span, shades)),
    ),
  );
  const several = item.silent + item.versions.reduce((sum, rival) => sum + (rival.votes ?? 0), 0) > 2;
  const who = version.label ?? version.coders?.join(", ") ?? (several ? plural(version.votes, "coder") : "");
  const body = element(
    "span",
    { class: "body" },
    spans,
    version.notes.map((note) => element("span", { class: "note", dir: "auto" }, `✎ Coder’s note: ${note}`)),
  );
  const look = { class: `version side-${i % 4}`, onclick: take };
  const key = take && element("kbd", {}, `${i + 1}`);
  return element(take ? "button" : "div", look, key, body, who && element("bdi", { class: "muted who" }, who));
}

// What a model thinks. It presses no key.
export function adviceLine({ suggestion, suspect, versions }) {
  const line = (lead, detail, reason) =>
    element(
      "p",
      { class: "advice" },
      element("b", {}, lead),
      " ",
      detail && element("span", { class: "muted" }, `(${detail})`),
      " ",
      element("bdi", {}, reason),
    );
  if (suspect) return line(`A model thinks that this ${suspect.words}.`, "", suspect.reason);
  if (!suggestion) return "";
  const { version, sure, clear, reason } = suggestion;
  const sides = versions.length === 1 ? ["no, drop it", "yes, keep it"] : ["none of them", `version ${version + 1}`];
  const side = sides[Number(version !== null)];
  return clear ? line(`Suggested: ${side}`, sure, reason) : line("No clear favourite", `${side}: ${sure}`, reason);
}

const resultWords = (chars, spans, name) =>
  spans.map((span) => `${name(span)} “${quoteOf(chars, span)}”`).join("; ") || "no span";

// Overruling has no key, so that it is never done in passing.
export function overrulingLine(chars, theirs, name, overrule, toggle) {
  const who = theirs.by.join(" and ");
  const then = overrule
    ? "Your answer will take the place of theirs."
    : "A different answer goes to the tie-break list.";
  const words = `${who} chose ${resultWords(chars, theirs.spans, name)} here. ${then}`;
  return element(
    "p",
    { class: "late theirs" },
    element("bdi", {}, words),
    " ",
    element("button", { onclick: toggle }, overrule ? "Do not overrule" : `Overrule ${who}`),
  );
}

function pastLine(chars, past, name) {
  const result = resultWords(chars, past.spans, name);
  const who =
    past.kind === "rule" ? `${past.reviewer}, by a merge rule${past.rule && ` (${past.rule})`}` : past.reviewer;
  const what = past.status === "undone" ? "undid that" : past.kind === "flag" ? "flagged it" : `chose ${result}`;
  const why = [past.cause, past.comment].filter(Boolean).join(": ");
  const when = new Date(past.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const changed = past.same_options ? "" : " The spans in question were others then.";
  return element(
    "li",
    {},
    `${who} ${what}${why && ` (${why})`}.`,
    element("span", { class: "muted" }, ` ${when}.${changed}`),
  );
}

export function contextPanels(item, chars, { guidelines, candidates }) {
  const concepts = [...new Set(item.versions.flatMap((version) => version.spans.map((span) => span.concept)))];
  const section = (title, lines) => element("section", {}, element("h2", {}, title), element("ul", {}, lines));
  const guideline = (name) =>
    element(
      "li",
      {},
      element("b", {}, name),
      " ",
      guidelines[name] || element("span", { class: "muted" }, "· no guideline has been written yet"),
    );
  const elsewhere = item.elsewhere?.map((row) => {
    const counts = {
      agreed: row.agreed,
      "kept in review": row.kept,
      "dropped in review": row.dropped,
      "in dispute": row.open,
    };
    const said = Object.entries(counts)
      .filter(([, count]) => count)
      .map(([what, count]) => `${count} ${what}`);
    const words = row.words.length > 45 ? `${row.words.slice(0, 25)}…${row.words.slice(-18)}` : row.words;
    return element(
      "li",
      {},
      element("q", { dir: "auto" }, words),
      " as ",
      element("b", {}, row.concept),
      `: ${said.join(", ")}`,
    );
  });
  return [
    item.history.length > 0 &&
      section(
        "Earlier decisions here",
        item.history.map((past) => pastLine(chars, past, candidates ? describeLabelled : describe)),
      ),
    section("Guideline", concepts.map(guideline)),
    elsewhere &&
      section(
        "These words elsewhere",
        elsewhere.length ? elsewhere : element("li", { class: "muted" }, "Marked nowhere else."),
      ),
  ];
}

export function groupPanel(group, unticked, tick, close) {
  if (!group.members) return element("div", { class: "panel" }, "Finding the other places…");
  const rows = group.members.map((member) => {
    const [before, words, after] = member.words;
    return element(
      "label",
      { class: "member" },
      element("input", {
        type: "checkbox",
        checked: !unticked.has(member.id),
        onchange: (event) => tick(member.id, event.target.checked),
      }),
      element("span", { dir: "auto" }, before, element("mark", {}, words), after),
      element("bdi", { class: "muted" }, member.document),
    );
  });
  const rest = group.size > group.members.length ? ` These are the first of ${group.size.toLocaleString("en")}.` : "";
  return element(
    "div",
    { class: "panel" },
    element(
      "span",
      {},
      element("b", {}, `The same dispute in ${plural(group.members.length, "place")}.`),
      ` Read them all, untick the exceptions, then answer for the rest.${rest}`,
    ),
    element("div", { class: "members side-0" }, rows),
    element("div", { class: "keys" }, keyButton("G", "Back to this one alone", close)),
  );
}
