// The review's keys, and what each does at the dispute on screen.

// A candidate cannot be both positive and negative.
function exclusive(versions) {
  const said = versions.flat().flatMap((span) => span.attributes.filter(([name]) => name === "label" || name === "status").map((pair) => [span.fragments, span.concept, ...pair]));
  const distinct = (length) => new Set(said.map((one) => JSON.stringify(one.slice(0, length)))).size;
  return distinct(3) < distinct(4);
}

// What can be done now: each has its key, its label and its effect.
function commands(review) {
  const { current, group } = review;
  const always = { u: ["Undo", () => undo(review)] };
  if (!current) return { answers: {}, others: always };
  const add = { a: ["Add a missed span", () => addSpan(review)], m: ["Modify an agreed span", () => changeNearestSpan(review)] };
  if (!current.id) return { answers: {}, others: { ...add, ...always } };
  const spans = current.versions.map((version) => version.spans);
  const { chars } = documentOf(review, current.document);
  const about = `“${quoteOf(chars, spans[0][0]).slice(0, 50)}”`;
  const choose = (kind, chosen, words) => () => answer(review, kind, chosen, words);
  const missed = current.suspect?.problem === "missed" && {
    y: ["Yes, add it", choose("add", spans[0], `Added ${about}`)],
    n: ["No, leave it out", choose("neither", [], `Left ${about} unmarked`)],
  };
  const disputed =
    spans.length === 1
      ? { y: ["Yes, keep it", choose("take", spans[0], `Kept ${about}`)], n: ["No, drop it", choose("neither", [], `Dropped ${about}`)] }
      : {
          ...Object.fromEntries(spans.map((one, i) => [i + 1, [null, choose(current.suspect && i ? "edit" : "take", one, `Took version ${i + 1} of ${about}`)]])),
          ...(!exclusive(spans) && { b: [spans.length > 2 ? "Keep all" : "Keep both", choose("both", spans.flat(), `Kept all versions of ${about}`)] }),
          n: [spans.length > 2 ? "None of them" : "Neither", choose("neither", [], `Dropped ${about}`)],
        };
  // Over a pair's candidates, the keys mean what they meant to the two coders.
  const unlabelled = spans[0][0].attributes.filter(([name]) => !["label", "time", "status"].includes(name));
  const as = (label) => choose("edit", [{ ...spans[0][0], attributes: [...unlabelled, ["label", label]] }], `Labelled ${about} ${label}`);
  // A positive may need its time, so P takes a coder's own.
  const positive = spans.filter(([span]) => valuesOf(span, "label").includes("positive"));
  const labelled = review.data.candidates && spans.length === 2;
  const p = labelled && positive.length === 1 && { p: [answerWords(positive[0][0]), choose("take", positive[0], `Labelled ${about} positive`)] };
  const labels = labelled && {
    n: ["Negative", as("negative")],
    i: ["Invalid", as("invalid")],
    x: ["Leave it out", choose("neither", [], `Left out ${about}`)],
  };
  const answers = missed || { ...p, ...disputed, ...labels };
  const explain = () => {
    review.why.hidden = false;
    review.comment.focus();
  };
  const comment = { c: ["Comment or cause", explain] };
  if (group) return { answers, others: { g: [null, () => toggleGroup(review)], ...comment, ...always } };
  const widen = () => render(Object.assign(review, { wide: !review.wide }));
  const repeated = current.alike > 1 && current.status === "open";
  return {
    answers: { ...answers, ...(repeated && { g: [`Answer for ${current.alike === 2 ? "both" : `all ${current.alike}`} like this…`, () => toggleGroup(review)] }) },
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

function press(review, key, event) {
  if (review.draft) return pressInDraft(review, key, event);
  if (key === "Escape" && review.group) key = "g";
  if (!/^[a-z0-9]$/i.test(key)) return false;
  const { answers, others } = commands(review);
  const command = { ...answers, ...others }[key.toLowerCase()];
  // A key that is held down must not settle disputes that nobody saw.
  if (event.repeat) return true;
  const keys = review.data.candidates ? /[ynbgsfeamwcupix0-9]/i : /[ynbgsfeamwcu0-9]/i;
  // Someone who types a sentence here must not settle a dispute with each N in it.
  if (event.timeStamp < review.typingUntil || (!command && !keys.test(key))) {
    review.typingUntil = event.timeStamp + TYPING_PAUSE;
    say(review, "That looks like typing, so these keys decide nothing. Press C to write a comment.");
  } else if (command) command[1]();
  else {
    review.refused += !review.current;
    say(review, review.current ? `${key.toUpperCase()} does nothing here, so nothing was decided.` : "");
    renderStatus(review);
  }
  return true;
}
