// The parts of the review widget that only show something.

import { element, keyButton, plural, same } from "./elements.js";
import { describe, differingShades } from "./ribbons.js";

export const quoteOf = (chars, span) => span.fragments.map(([s, e]) => chars.slice(s, e).join("")).join(" … ");

// The spans among some annotations, and the ends of the relations.
export const spansIn = (result) =>
  result.flatMap((part) => (part.source ? [part.source, part.target] : part.fragments ? [part] : []));

// A span, an answer or a relation in a few words.
export function inWords(chars, part) {
  if (part.question) return `${part.question}: ${part.value}`;
  const [first, second] = spansIn([part]).map((span) => `“${quoteOf(chars, span).slice(0, 50)}”`);
  return second ? `${part.type} from ${first} to ${second}` : first;
}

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

// The attributes on which all versions agree, and which would only hide what differs.
export function sharedAttributes({ about, versions }) {
  const spans = about === "span" && versions.length > 1 ? versions.flatMap((version) => version.spans) : [];
  return (
    spans[0]?.attributes.filter(([name]) =>
      spans.every((span) => same(valuesOf(span, name), valuesOf(spans[0], name))),
    ) ?? []
  );
}

// A code is shown with its name.
export function withCodeNames(span, codes) {
  const named = ([attribute, value]) => codes.find((code) => code[0] === attribute && code[1] === value)?.[2];
  return {
    ...span,
    attributes: span.attributes.map((pair) => (named(pair) ? [pair[0], `${pair[1]} (${named(pair)})`] : pair)),
  };
}

function spanLines(item, version, { chars, codes }, candidates) {
  const shared = candidates ? [] : sharedAttributes(item).map(([name]) => name);
  const differing = (span) => ({ ...span, attributes: span.attributes.filter(([name]) => !shared.includes(name)) });
  const name = (span) => (candidates && answerWords(span)) || describe(withCodeNames(differing(span), codes));
  const shades = differingShades(optionsOf(item));
  const labels = new Set(item.versions.flatMap((rival) => rival.spans.map(name)));
  return version.spans.map((span) =>
    element(
      "span",
      { class: "span" },
      element(labels.size > 1 ? "mark" : "b", { class: "concept" }, element("bdi", {}, name(span))),
      element("q", { dir: "auto" }, quoteWithDifferences(chars, span, shades)),
    ),
  );
}

function otherLine(chars, part) {
  const end = (span) => [
    element("q", { dir: "auto" }, quoteOf(chars, span)),
    element("bdi", { class: "muted" }, span.concept),
  ];
  const type = () => element("b", {}, "— ", element("bdi", {}, describe({ ...part, concept: part.type })), " →");
  return element(
    "span",
    { class: "span" },
    part.question ? element("b", {}, element("bdi", {}, part.value)) : [end(part.source), type(), end(part.target)],
  );
}

// A key must not be one number and give another. So a digit's key is itself, and other numbers get letters.
export function versionKeys({ about, versions }) {
  const values = about === "answer" ? versions.map(({ result }) => result.map(({ value }) => value).join()) : [];
  if (!values.some((value) => /^[-+.]?\d/.test(value))) return versions.map((_, i) => `${i + 1}`);
  return values.every((value) => /^\d$/.test(value)) ? values : Array.from("jkhdtvzqo").slice(0, values.length);
}

export function versionRow(item, source, i, take, candidates) {
  const version = item.versions[i];
  const spans =
    item.about === "span"
      ? spanLines(item, version, source, candidates)
      : version.result.map((part) => otherLine(source.chars, part));
  const several = item.silent + item.versions.reduce((sum, rival) => sum + (rival.votes ?? 0), 0) > 2;
  const who = version.label ?? version.coders?.join(", ") ?? (several ? plural(version.votes, "coder") : "");
  const body = element(
    "span",
    { class: "body" },
    spans,
    version.notes.map((note) => element("span", { class: "note", dir: "auto" }, `✎ Coder’s note: ${note}`)),
  );
  const look = { class: `version side-${i % 4}`, onclick: take };
  const key = take && element("kbd", {}, versionKeys(item)[i].toUpperCase());
  return element(take ? "button" : "div", look, key, body, who && element("bdi", { class: "muted who" }, who));
}

// The guideline's rules that apply here, each with the answers that would break it.
export function ruleLines({ rules, versions }) {
  return rules.map(({ name, words, why, breaking, wants_span: wantsSpan }) => {
    const breaks = (span) => breaking.some((mention) => same(mention, [span.fragments, span.concept]));
    const broken = versions.flatMap((version, i) => (version.spans.some(breaks) ? [i + 1] : []));
    const verdicts = [
      ...broken.map((number) => (versions.length > 1 ? `Version ${number} breaks it.` : "This span breaks it.")),
      ...(wantsSpan ? ["To mark nothing breaks it."] : []),
    ];
    return element(
      "p",
      { class: "rule" },
      element("b", {}, `Guideline, ${name}:`),
      " ",
      element("bdi", {}, words),
      " ",
      element("b", {}, verdicts.join(" ")),
      why && element("bdi", { class: "muted" }, ` Why: ${why}`),
    );
  });
}

// What a model thinks. It presses no key.
export function suggestionLine({ suggestion, suspect, versions }) {
  const line = (lead, detail, reason) =>
    element(
      "p",
      { class: "suggestion" },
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

const resultWords = (chars, result, name, about) =>
  result
    .map((part) => (part.fragments ? `${name(part)} “${quoteOf(chars, part)}”` : inWords(chars, part)))
    .join("; ") || `no ${about}`;

// Overruling has no key, so that it is never done in passing.
export function overrulingLine(chars, theirs, name, about, overrule, toggle) {
  const who = theirs.by.join(" and ");
  const then = overrule
    ? "Your answer will take the place of theirs."
    : "A different answer goes to the tie-break list.";
  const words = `${who} chose ${resultWords(chars, theirs.result, name, about)} here. ${then}`;
  return element(
    "p",
    { class: "late theirs" },
    element("bdi", {}, words),
    " ",
    element("button", { onclick: toggle }, overrule ? "Do not overrule" : `Overrule ${who}`),
  );
}

function pastLine(chars, past, name, about) {
  const result = resultWords(chars, past.result, name, about);
  const by = { rule: `, by a merge rule${past.rule && ` (${past.rule})`}`, guideline: `, by ${past.rule},` };
  const who = past.reviewer + (by[past.kind] ?? "");
  const what = past.status === "undone" ? "undid that" : past.kind === "flag" ? "flagged it" : `chose ${result}`;
  const why = [past.cause, past.comment].filter(Boolean).join(": ");
  const when = new Date(past.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const changed = past.same_options ? "" : " The dispute was another then.";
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
        item.history.map((past) => pastLine(chars, past, candidates ? describeLabelled : describe, item.about)),
      ),
    item.about === "span" && section("Guideline", concepts.map(guideline)),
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
