// The selection as CSV files, written by the same rules as the run's own.

const FORMULA = /^(\s*[-+=@＝＋－＠]|[\t\r\n])/;
const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function csvCell(value) {
  let text = String(value);
  if (FORMULA.test(text) && !PLAIN_NUMBER.test(text)) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(name, records) {
  const lines = [Object.keys(records[0]), ...records.map(Object.values)];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\n`).join("");
  // Without the byte order mark, Excel assumes a code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const placeOf = (node) => ({ node, row: rowOf(node), col: node % cols, topic: topics.ofNode[node] });

function exportDocuments() {
  const chosen = selectedDocuments().sort((a, b) => a.position - b.position);
  const whole = chosen.length === sum([...state.selection].map((node) => hits[node]));
  download(whole ? "documents.csv" : "documents-sample.csv", chosen.map((entry) => ({
    id: entry.id,
    label: entry.labels.join("|"),
    ...placeOf(entry.node),
    distance: entry.distance,
    ...(data.hasText && { excerpt: entry.text }),
  })));
}

function exportNodes() {
  download("nodes.csv", nodes.filter((node) => state.selection.has(node)).map((node) => ({
    ...placeOf(node),
    documents: hits[node],
    keywords: data.keywords[node].join("|"),
  })));
}
