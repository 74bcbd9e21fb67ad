// The side panel: the list of topics or labels, the result of a search, or the selection.

const panel = byId("panel");
const DOCUMENTS_AT_ONCE = 25;
const muted = (...children) => element("p", { className: "muted" }, ...children);
const button = (text, onclick, className = "") => element("button", { onclick, className }, text);
const actions = (...buttons) => element("div", { className: "actions" }, ...buttons);
const section = (title, body) => (body.childElementCount ? [element("h3", {}, title), body] : []);

function showPanel() {
  const hadFocus = panel.contains(document.activeElement);
  const parts = state.selection.size ? selectionPanel() : state.found ? searchPanel() : listPanel();
  panel.replaceChildren(...parts.flat().filter(Boolean));
  panel.scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true });
}

function listPanel() {
  const { regions } = state.layer;
  return [
    element("h2", {}, regions.title),
    muted("By number of documents"),
    groupList(regions, regions.sizes),
  ];
}

function searchPanel() {
  const { found } = state;
  const heading = element("h2", {}, "Search: ", element("bdi", {}, found.query));
  const limits = [
    !data.hasText && "Rare words are left out of this map.",
    !data.index.allWords && `The index holds the ${number(data.index.words.length)} commonest words.`,
    found.partial && "For a word this common, the index holds only the strongest nodes.",
  ].filter(Boolean).map((limit) => muted(limit));
  if (!found.nodes.length) return [heading, muted("No node matches."), limits];
  return [
    heading,
    muted(`${counted(found.nodes.length, "node")} lit up`),
    limits,
    actions(button("Select these nodes", selectFound)),
    found.words.length > 1 && section("Words", chips(found.words.slice(0, 12))),
    section("Matching nodes by topic", groupList(topicRegions, perTopic(found.nodes, () => 1), 4)),
    data.hasText || found.documents.length ? documentList(
      `${counted(found.documents.length, "document")} with a match in the excerpt or id`,
      found.documents.toSorted((a, b) => found.strength[b.node] - found.strength[a.node]),
    ) : [],
  ];
}

function selectionPanel() {
  const members = [...state.selection];
  const [node] = members;
  const single = members.length === 1 && !state.selectionName;
  const total = sum(members.map((member) => hits[member]));
  const chosen = selectedDocuments();
  const place = `row ${rowOf(node)}, column ${node % cols}`;
  const byTopic = perTopic(members, (member) => hits[member]);
  const topic = topics.ofNode[node];
  const wholeTopic = state.selectionName === topicRegions.name(topic);
  const keywords = wholeTopic ? topics.keywords[topic] : commonKeywords(members);
  return [
    button(`← ${state.found ? "Search" : state.layer.regions.title}`, () => select([]), "back"),
    element("h2", {}, state.selectionName ?? (single ? `Node ${node}` : "Selection")),
    muted(`${counted(total, "document")} · ${single ? place : counted(members.length, "node")}`),
    actions(
      chosen.length && button(`Export ${counted(chosen.length, "document")}`, exportDocuments),
      button(`Export ${counted(members.length, "node")}`, exportNodes),
    ),
    chosen.length < total && muted(
      `This page holds ${number(chosen.length)} of these documents. The run's assignments.csv lists all, by node.`,
    ),
    section("Keywords", chips(keywords)),
    !wholeTopic && section(single ? "Topic" : "Topics", groupList(topicRegions, byTopic, 4)),
    labels && section("Known labels", groupList(labelRegions, perLabel(), 4)),
    chosen.length && documentList("Documents, most typical first", chosen),
  ];
}

/** The search's matches first; within each part, the order of the page's data. */
function selectedDocuments() {
  const ordered = new Set([...(state.found?.documents ?? []), ...documents]);
  return [...ordered].filter(({ node }) => state.selection.has(node));
}

function perTopic(members, weigh) {
  const totals = []; // sparse: a topic with none of the members gets no entry
  for (const node of members) totals[topics.ofNode[node]] = (totals[topics.ofNode[node]] ?? 0) + weigh(node);
  return totals;
}

function perLabel() {
  const totals = [];
  labels.names.forEach((_, label) => nodesOfLabel(label, (node, count) => {
    if (state.selection.has(node)) totals[label] = (totals[label] ?? 0) + count;
  }));
  return totals;
}

function commonKeywords(members) {
  const scores = new Map();
  for (const node of members) {
    data.keywords[node].forEach((word, rank) => {
      scores.set(word, (scores.get(word) ?? 0) + hits[node] / (rank + 3));
    });
  }
  return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a)).slice(0, 10);
}

const chips = (words) => element(
  "div",
  { className: "chips", dir: "auto" },
  words.map((word) => button(word, () => searchFor(`"${word}"`))),
);

function groupList(regions, counts, most = Infinity) {
  const groups = Object.keys(counts).map(Number).sort((a, b) => counts[b] - counts[a]);
  const entries = groups.slice(0, most).map((group) => {
    const background = regions.colors[group];
    const [first, ...others] = regions.words(group);
    const share = counts[group] / (counts[groups[0]] || 1);
    const name = listed(regions.words(group));
    const entry = element(
      "button",
      {
        className: "group",
        title: name,
        dir: isRightToLeft(name) ? "rtl" : "ltr",
        onclick: () => select(regions.members(group), regions.name(group)),
        onpointerenter: () => preview(regions.members(group)),
        onpointerleave: () => preview(null),
        onfocus: () => preview(regions.members(group)),
        onblur: () => preview(null),
      },
      element("span", { className: "badge", style: { background, color: inkOn(background) } }, regions.badge(group)),
      element("span", { className: "name" }, element("b", {}, first), others.length && name.slice(first.length)),
      element("span", { className: "muted" }, number(counts[group])),
      element("span", { className: "bar", style: { background, width: `${100 * share}%` } }),
    );
    return element("li", {}, entry);
  });
  const more = groups.length > most && element("li", { className: "muted more" }, `and ${groups.length - most} more`);
  return element("ol", { className: "groups" }, entries, more);
}

function documentList(title, all) {
  const list = element("ol", {});
  const more = button("Show more", showMore);
  function showMore() {
    const start = list.childElementCount;
    list.append(...all.slice(start, start + DOCUMENTS_AT_ONCE).map(documentEntry));
    more.hidden = list.childElementCount === all.length;
  }
  showMore();
  return [element("h3", {}, title), list, more];
}

function documentEntry({ id, labels, node, text }) {
  const facts = [id, ...labels, `node ${node}`].flatMap((fact) => [" · ", element("bdi", {}, fact)]);
  return element(
    "li",
    { className: "document", onpointerenter: () => point(node), onpointerleave: () => point(-1) },
    muted(facts.slice(1)),
    text && element("p", { className: "excerpt", dir: "auto" }, highlighted(text)),
  );
}

function highlighted(text) {
  if (!state.found) return text;
  // With a group in the pattern, the words stay in the result, at the odd positions.
  return text.split(new RegExp(`(${WORD.source})`, "u")).map((part, position) => (
    position % 2 && state.found.finds(part) ? element("mark", {}, part) : part
  ));
}
