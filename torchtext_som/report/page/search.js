// Search: through the word index, which counts all documents, and through the listed ones.

const INVISIBLE = /[\u00ad\u034f\u061c\u0640\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]/g;
const ARABIC_MARKS = /[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0898-\u089f\u08ca-\u08ff]/g;
const FOLDED = {
  "ک": "ك", "ی": "ي", "ھ": "ه", "ہ": "ه", "ۀ": "ه", "ٱ": "ا", "i\u0307": "i", "ς": "σ",
  "أ": "ا", "إ": "ا", "آ": "ا", "ى": "ي", "ة": "ه", "ؤ": "ء", "ئ": "ء",
};
const FOLDABLE = new RegExp(Object.keys(FOLDED).join("|"), "g");
// An ideograph is a word of its own. Invisible characters do not end a word.
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}\u00ad\u200c\u200d])+/gu;
// The article, alone or after a conjunction or preposition, before at least three letters.
const ARTICLE = /^[وف]?(?:[بك]?ال|لل)(?=...)/;

/** The cleaning that the words had, then one spelling for letters that writers interchange. */
const fold = (text) => text
  .replace(INVISIBLE, "").normalize("NFKC").toLowerCase()
  .replace(ARABIC_MARKS, "").replace(FOLDABLE, (letter) => FOLDED[letter]);
const wordsOf = (text) => fold(text).match(WORD) ?? [];

/** A test for the folded words that a term finds. From three letters on, it may be their start. */
function matcher(term, exact) {
  if (exact) return (word) => word === term;
  const bare = term.replace(ARTICLE, "");
  if (term.length < 3) return (word) => word === term || word === `ال${term}`;
  return (word) => word.startsWith(term) || word.replace(ARTICLE, "").startsWith(bare);
}

let searchable; // made at the first search, so that the page opens sooner
function prepareSearch() {
  searchable ??= {
    words: data.index.words.map(fold),
    nodesOfWord: postings(data.index.nodes),
    keywords: data.keywords.map((words) => fold(words.join(" "))),
    texts: documents.map(({ text }) => fold(text)),
  };
}

/** The nodes that hold every term of the query, or the document with that id; null if blank. */
function search(query) {
  const terms = [...new Set(wordsOf(query))];
  if (!terms.length) return null;
  prepareSearch();
  const quoted = wordsOf((query.match(/["“”«][^"“”«»]+["“”»]/g) ?? []).join(" "));
  const tests = terms.map((term) => matcher(term, quoted.includes(term)));
  const words = new Set();
  let matching = null;
  let partial = false;
  // No node has more documents with all the terms than it has with the scarcest.
  let strength = hits;
  terms.forEach((term, position) => {
    const test = tests[position];
    const core = term.replace(ARTICLE, "");
    const holds = (text) => text.includes(core) && (text.match(WORD) ?? []).some(test);
    const inText = new Set(documents.filter((_, i) => holds(searchable.texts[i])));
    const counts = searchable.keywords.map(() => 0);
    for (const { node } of inText) counts[node]++;
    searchable.keywords.forEach((text, node) => (counts[node] ||= Number(holds(text))));
    searchable.words.forEach((word, column) => {
      if (!test(word)) return;
      words.add(data.index.words[column]);
      const raise = (node, count) => (counts[node] = Math.max(counts[node], count));
      if (searchable.nodesOfWord(column, raise)) partial = true;
    });
    strength = strength.map((least, node) => Math.min(least, counts[node]));
    matching = (matching ?? documents).filter((document) => inText.has(document));
  });
  const named = documents.filter(({ id }) => id === query.trim());
  for (const { node } of named) strength[node] ||= 1;
  return {
    query,
    terms,
    partial,
    strength,
    nodes: nodes.filter((node) => strength[node]),
    words: [...words],
    documents: [...new Set([...named, ...matching])],
    finds: (word) => tests.some((test) => test(fold(word))),
  };
}
