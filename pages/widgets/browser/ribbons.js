// Draws a text with its spans as labelled ribbons under each line.
//
// The text itself is never cut up by markup, so joined scripts and right-to-left order stay as the
// browser sets them, and any number of spans can overlap. We break the lines ourselves, because
// each line needs as much room below it as it has ribbons.

import { element } from "./elements.js";

const [LANE, LONGEST_LABEL] = [17, 320]; // pixels
// A text of more lines gets its ribbons and shades as they come into view, or near the first shade.
const LINES_AT_ONCE = 400;
const LINES_NEAR = 30;
const RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u;
const ruler = document.createElement("canvas").getContext("2d");

// Python counts code points, and the browser UTF-16 units.
export function unitOffsets(text) {
  if (!/[\uD800-\uDFFF]/.test(text)) return (at) => at;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (at) => units[at];
}

function breakLines(text, font, width) {
  ruler.font = font;
  const widths = new Map();
  const measure = (piece) => {
    if (!widths.has(piece)) widths.set(piece, ruler.measureText(piece).width);
    return widths.get(piece);
  };
  const lines = [];
  for (const paragraph of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    if (paragraph.index === text.length) break;
    const rightToLeft = RIGHT_TO_LEFT.test(paragraph[1]);
    let [start, at, used] = [paragraph.index, paragraph.index, 0];
    for (const [word] of paragraph[1].matchAll(/\S+\s?|\s/g)) {
      // Scripts without spaces, and endless words, break between any two characters.
      const long = measure(word) > width / 3;
      for (const piece of long ? Array.from(new Intl.Segmenter().segment(word), (s) => s.segment) : [word]) {
        if (used && used + measure(piece) > width) {
          lines.push({ start, end: at, rightToLeft });
          [start, used] = [at, 0];
        }
        used += measure(piece);
        at += piece.length;
      }
    }
    lines.push({ start, end: at, rightToLeft });
  }
  return lines;
}

// Calls back with each line that [start, end) touches, and the part of it that it covers.
function eachLine(lines, start, end, visit) {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lines[middle].end <= start) low = middle + 1;
    else high = middle;
  }
  for (let i = low; i < lines.length && lines[i].start < end; i++) {
    const line = lines[i];
    if (line.end > line.start) visit(line, Math.max(start, line.start), Math.min(end, line.end));
  }
}

// Mixed directions can scatter one stretch of text over several places in a line.
function stretches(line, start, end) {
  const range = new Range();
  range.setStart(line.node, start - line.start);
  range.setEnd(line.node, end - line.start);
  const boxes = [];
  for (const { left, right } of [...range.getClientRects()].sort((a, b) => a.left - b.left)) {
    if (boxes.length && left - line.left - boxes.at(-1).right < 1) boxes.at(-1).right = right - line.left;
    else boxes.push({ left: left - line.left, right: right - line.left });
  }
  return boxes;
}

// Splits a mark into a piece for each line. Fragments in one line are tied by a dotted thread.
function addPieces(lines, mark, toUnits) {
  const pieces = new Map();
  for (const [start, end] of mark.fragments.map((pair) => pair.map(toUnits))) {
    eachLine(lines, start, end, (line, from, to) => {
      if (!pieces.has(line)) pieces.set(line, { mark, ranges: [] });
      pieces.get(line).ranges.push([from, to]);
    });
  }
  [...pieces].forEach(([line, piece], i) =>
    line.pieces.push({ ...piece, first: i === 0, last: i === pieces.size - 1 }),
  );
}

// A long name loses its middle, so that it stays beside its words. The ribbon's title has all of it.
function fitted(label, width) {
  const whole = ruler.measureText(label).width;
  if (whole <= width) return label;
  const chars = Array.from(label);
  const half = Math.max(1, Math.floor((chars.length * width) / whole / 2) - 2);
  return `${chars.slice(0, half).join("")}…${chars.slice(-half).join("")}`;
}

function drawPieces(line, width) {
  const lanes = [];
  line.pieces.sort((a, b) => a.mark.order - b.mark.order);
  for (const { mark, parts, first, last } of line.pieces) {
    if (!parts.length) continue;
    const left = Math.min(...parts.map((part) => part.left));
    const right = Math.max(...parts.map((part) => part.right));
    const longest = Math.min(width, Math.max(right - left, Math.min(LONGEST_LABEL, width * 0.6)));
    const label = fitted(`${first ? "" : "… "}${mark.label}${last ? "" : " …"}`, longest - 9);
    const size = Math.min(longest, ruler.measureText(label).width + 9);
    const labelLeft = Math.max(0, Math.min(line.rightToLeft ? right - size : left, width - size));
    const room = [Math.min(left, labelLeft), Math.max(right, labelLeft + size) + 3];
    let lane = lanes.findIndex((taken) => taken.every(([from, to]) => to <= room[0] || from >= room[1]));
    if (lane < 0) lane = lanes.push([]) - 1;
    lanes[lane].push(room);
    const placed = (kind, from, to, ...content) =>
      element("span", { class: kind, style: `left:${from}px;width:${to - from}px` }, content);
    line.lanes.append(
      element(
        "span",
        { class: `ribbon ${mark.look}`, style: `top:${lane * LANE}px`, title: mark.title, "data-key": mark.key },
        parts.length > 1 && placed("thread", left, right),
        parts.map((part) => placed("bar", part.left, part.right - 1)),
        placed("label", labelLeft, labelLeft + size, label),
      ),
    );
  }
  line.lanes.style.height = `${lanes.length * LANE + 4}px`;
}

function drawShades(lines) {
  const shades = lines.flatMap((line) =>
    line.shades.flatMap(({ from, to, look }) => stretches(line, from, to).map((part) => ({ line, look, ...part }))),
  );
  for (const { line, look, left, right } of shades) {
    line.row.prepend(element("span", { class: `shade ${look}`, style: `left:${left}px;width:${right - left}px` }));
  }
}

// Each mark has fragments, a label, a title, a look (its CSS classes), an order and a key.
// Returns a way to shade stretches of the text, and one to read the selection.
export function drawText(box, text, marks) {
  const style = getComputedStyle(box);
  const width = box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const toUnits = unitOffsets(text);
  // One for one, so that offsets hold: a tab has no fixed width, and the others would break a line.
  const flat = text.replace(/[\t\v\f\u0085\u2028\u2029]/g, " ");
  const lines = breakLines(flat, `${style.fontSize} ${style.fontFamily}`, Math.max(width - 8, 100));
  const rows = new DocumentFragment();
  for (const line of lines) {
    line.node = new Text(flat.slice(line.start, line.end));
    line.words = element("div", { class: "words", dir: line.rightToLeft ? "rtl" : "ltr" }, line.node);
    line.lanes = element("div", { class: "lanes", "aria-hidden": "true" });
    line.row = rows.appendChild(element("div", { class: "line" }, line.words, line.lanes));
    line.row.classList.toggle("waiting", lines.length > LINES_AT_ONCE);
    line.pieces = [];
    line.shades = [];
  }
  box.replaceChildren(rows);
  const measureEdges = () => {
    const left = lines[0]?.row.getBoundingClientRect().left;
    for (const line of lines) line.left = left;
  };
  // All measuring comes before any drawing, so that the browser lays the page out once.
  const paint = (some) => {
    const fresh = some.filter((line) => !line.painted);
    for (const line of fresh) line.row.classList.remove("waiting");
    if (fresh.length) measureEdges();
    for (const line of fresh) {
      line.painted = true;
      for (const piece of line.pieces) piece.parts = piece.ranges.flatMap((range) => stretches(line, ...range));
    }
    drawShades(fresh);
    ruler.font = `600 11px ${style.fontFamily}`;
    for (const line of fresh) drawPieces(line, width);
  };
  for (const mark of marks) addPieces(lines, mark, toUnits);
  box.watcher?.disconnect();
  if (lines.length <= LINES_AT_ONCE) paint(lines);
  else {
    const byRow = new Map(lines.map((line) => [line.row, line]));
    const seen = (entries) =>
      paint(entries.filter((entry) => entry.isIntersecting).map((entry) => byRow.get(entry.target)));
    box.watcher = new IntersectionObserver(seen, { root: box, rootMargin: "600px" });
    for (const line of lines) box.watcher.observe(line.row);
  }

  return {
    // Each shade is [start, end, look]. Returns the first line that was shaded.
    shade(shades) {
      for (const old of box.querySelectorAll(".shade")) old.remove();
      for (const line of lines) line.shades = [];
      let first;
      for (const [start, end, look] of shades) {
        eachLine(lines, toUnits(start), toUnits(end), (line, from, to) => {
          first ??= line;
          line.shades.push({ from, to, look });
        });
      }
      const at = lines.indexOf(first);
      measureEdges();
      drawShades(lines.filter((line) => line.painted));
      paint(lines.slice(Math.max(0, at - LINES_NEAR), at + LINES_NEAR));
      return first?.row;
    },
    // The selected stretch of the text as [start, end], which a click makes equal; or null.
    selection() {
      const all = getSelection();
      const [range] = all.getComposedRanges?.({ shadowRoots: [box.getRootNode()] }) ?? [
        all.rangeCount && all.getRangeAt(0),
      ];
      if (!range) return null;
      const place = (node, offset) => {
        const line = lines.find((candidate) => candidate.row.contains(node));
        if (!line) return node === box ? (lines[offset]?.start ?? text.length) : null;
        if (node === line.node) return line.start + offset;
        return offset || line.lanes.contains(node) ? line.end : line.start;
      };
      const ends = [place(range.startContainer, range.startOffset), place(range.endContainer, range.endOffset)];
      return ends.includes(null) ? null : ends.map((at) => Array.from(text.slice(0, at)).length);
    },
  };
}

// The stretches that the options cover, each with a look that says who alone covers it.
export function differingShades(options) {
  const edges = [...new Set(options.flatMap((option) => option.fragments.flat()))].sort((a, b) => a - b);
  return edges.slice(1).flatMap((end, i) => {
    const covering = options.filter((option) => option.fragments.some(([s, e]) => s < end && e > edges[i]));
    if (!covering.length) return [];
    return [[edges[i], end, covering.length === options.length ? "shared" : covering[0].look]];
  });
}

export function describe(span) {
  const names = [...new Set(span.attributes.map(([name]) => name))];
  const values = (name) => span.attributes.flatMap((pair) => (pair[0] === name ? [pair[1]] : [])).join(", ");
  return [span.concept, ...names.map((name) => `${name}: ${values(name)}`)].join(" · ");
}

export function scrollWithin(box, row) {
  if (!row) return;
  const top = row.offsetTop;
  if (top < box.scrollTop || top + row.offsetHeight + 40 > box.scrollTop + box.clientHeight) {
    box.scrollTop = top - box.clientHeight / 3;
  }
}
