// The map's data and geometry, and what the reader is looking at. The scripts share one scope.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { rows, cols, hexagonal, toroidal, corners, hits, topics, labels } = data;
const nodes = Array.from(hits.keys());
const documents = data.documents.map(([position, node, distance, id, labels, text]) => (
  { position, node, distance, id, labels, text }
));

const state = {
  layer: null,
  selection: new Set(),
  selectionName: null, // set when the selection is a whole topic, label or search
  found: null, // the result of the search
  cursor: -1, // the node under the pointer, or that the keyboard is on
  preview: null, // the nodes of the list entry under the pointer
};

const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const placed = sum(hits);
const sampled = documents.length < placed;

const rowPitch = hexagonal ? Math.sqrt(0.75) : 1;
const rowOf = (node) => Math.floor(node / cols);
const shiftOf = (row) => (hexagonal ? (row & 1) / 2 : 0);
const xOf = (node) => (node % cols) + shiftOf(rowOf(node));
const yOf = (node) => rowOf(node) * rowPitch;

function nodeAt(row, col, wrap = false) {
  if (wrap) return ((row + rows) % rows) * cols + ((col + cols) % cols);
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
}

/** The node whose cell holds a point, or -1. */
function nodeUnder(x, y, wrap = false) {
  const [first, second] = [Math.floor(y / rowPitch), Math.ceil(y / rowPitch)].map((row) => {
    const col = Math.round(x - shiftOf(row));
    return { row, col, away: Math.hypot(col + shiftOf(row) - x, row * rowPitch - y) };
  });
  const { row, col } = first.away <= second.away ? first : second;
  return nodeAt(row, col, wrap);
}

/** The sides of `members` that face a node of another group, as a path. */
function outline(members, groupOf) {
  const path = new Path2D();
  for (const node of members) {
    const [x, y] = [xOf(node), yOf(node)];
    corners.forEach(([ax, ay], side) => {
      const [bx, by] = corners[(side + 1) % corners.length];
      const beyond = nodeUnder(x + ax + bx, y + ay + by, toroidal);
      if (beyond >= 0 && groupOf(beyond) === groupOf(node)) return;
      path.moveTo(x + ax, y + ay);
      path.lineTo(x + bx, y + by);
    });
  }
  return path;
}

/** Unpack a table of counts into a function that calls visit(node, count) for one column,
 *  and returns whether the column may have been cut short. */
function postings({ starts, entries, countBits, wholeUpTo }) {
  [starts, entries] = [starts, entries].map((base64) => {
    const text = atob(base64);
    return new Uint32Array(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)).buffer);
  });
  return (column, visit) => {
    for (const entry of entries.subarray(starts[column], starts[column + 1])) {
      visit(entry >>> countBits, entry & (2 ** countBits - 1));
    }
    return wholeUpTo !== null && starts[column + 1] - starts[column] >= wholeUpTo;
  };
}
const nodesOfLabel = labels && postings(labels.nodes);

/** Make an element. Strings among the children become text, never markup. */
function element(tag, { style, ...properties }, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const isRightToLeft = (text) =>
  /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u.test(text);
const listed = (words) => words.join(/\p{sc=Arabic}/u.test(words[0] ?? "") ? "، " : ", ");
