// What the pointer and the keyboard do, and the start of the page.

const searchBox = byId("search");
const tooltip = byId("tooltip");
const say = (text) => (byId("spoken").textContent = text);

function refresh() {
  state.preview = null;
  byId("legend").replaceChildren(...shownLayer().legend);
  showPanel();
  redraw();
}

function select(members, name = null) {
  state.selection = new Set(members);
  state.selectionName = name;
  refresh();
}

function choose(node, adding) {
  const members = new Set(adding ? state.selection : []);
  if (node >= 0 && !members.delete(node)) members.add(node);
  select(members);
}

function preview(members) {
  state.preview = members && new Set(members);
  redraw();
}

function setSearch(query) {
  searchBox.value = query;
  state.found = search(query);
  if (!state.found) return;
  state.found.layer = searchLayer(state.found);
  say(`${counted(state.found.nodes.length, "node")} lit up`);
}

function searchFor(query) {
  setSearch(query);
  select([]);
}

function selectFound() {
  select(state.found.nodes, `Nodes with ${state.found.query}`);
}

function showView(name) {
  state.layer = makeLayer(name);
  setSearch("");
  refresh();
}

/** Put the cursor on a node, or on none, and with `describe` show what the node holds. */
function point(node, describe = false) {
  state.cursor = node;
  redraw(false);
  tooltip.hidden = node < 0 || !describe;
  if (tooltip.hidden) return;
  const facts = `Node ${node} · topic ${topics.ofNode[node]} · ${counted(hits[node], "document")}`;
  tooltip.replaceChildren(
    element("p", { dir: "auto" }, listed(data.keywords[node].slice(0, 5))),
    muted(facts),
    muted(shownLayer().detail?.(node)),
  );
  const [x, y] = toScreen(xOf(node), yOf(node));
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const gap = Math.min(scale() * tip, 60) + 6;
  tooltip.style.left = `${clamp(x - width / 2, 4, camera.width - width - 4)}px`;
  tooltip.style.top = `${y - gap - height > 0 ? y - gap - height : y + gap}px`;
}

// The pointer: one pans or, with Shift, paints a selection; two pinch.
const pressed = new Map();
let travelled = 0;
const nodeOfEvent = (event) => nodeUnder(...toMap(event.offsetX, event.offsetY));

canvas.onpointerdown = (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  travelled = pressed.size ? Infinity : 0;
  pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
};
canvas.onpointermove = (event) => {
  if (!pressed.has(event.pointerId)) return point(nodeOfEvent(event), true);
  const [[x0, y0], x, y] = [pressed.get(event.pointerId), event.offsetX, event.offsetY];
  const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
  const step = Math.hypot(x - x0, y - y0);
  if (travelled + step < 5) return; // still a click
  travelled += step;
  pressed.set(event.pointerId, [x, y]);
  point(-1);
  if (other) {
    const span = (px, py) => Math.max(Math.hypot(px - other[0], py - other[1]), 1);
    zoomBy(span(x, y) / span(x0, y0), ...other);
  } else if (event.shiftKey) {
    const along = Array.from({ length: Math.ceil(step) + 1 }, (_, i) => Math.min(i / (step || 1), 1));
    const crossed = along.map((t) => nodeUnder(...toMap(x0 + (x - x0) * t, y0 + (y - y0) * t)));
    const added = crossed.filter((node) => node >= 0 && !state.selection.has(node));
    if (added.length) select([...state.selection, ...added]);
  } else {
    canvas.classList.add("dragged");
    panBy(x - x0, y - y0);
  }
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  canvas.classList.remove("dragged");
  if (pressed.delete(event.pointerId) && !travelled && event.type === "pointerup") {
    choose(nodeOfEvent(event), event.shiftKey || event.ctrlKey || event.metaKey);
  }
};
canvas.onpointerleave = canvas.onblur = () => point(-1);
canvas.ondblclick = (event) => zoomBy(2, event.offsetX, event.offsetY);
canvas.addEventListener("wheel", (event) => {
  // Inside a notebook the wheel scrolls the notebook, until the map has been clicked.
  if (window !== window.top && !document.hasFocus()) return;
  event.preventDefault();
  point(-1);
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
  zoomBy(Math.exp(-clamp(pixels, -200, 200) / 400), event.offsetX, event.offsetY);
}, { passive: false });

// The keyboard
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const viewButtons = Object.keys(LAYERS).map((name, position) => element(
  "input", { type: "radio", name: "view", value: name, checked: !position, onclick: () => showView(name) },
));

function moveCursor(node) {
  bringIntoView(node);
  point(node, true);
  say(tooltip.innerText);
}

const startingNode = () => [...state.selection].at(-1) ?? nodeAt(rows >> 1, cols >> 1);
canvas.onfocus = () => canvas.matches(":focus-visible") && moveCursor(startingNode());
canvas.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, shiftKey } = event;
  const from = state.cursor >= 0 ? state.cursor : startingNode();
  if (key in STEPS) {
    const to = nodeAt(rowOf(from) + STEPS[key][0], (from % cols) + STEPS[key][1], toroidal);
    if (to >= 0 && shiftKey) select([...state.selection, from, to]);
    moveCursor(to >= 0 ? to : from);
  } else if (key === "Enter" || key === " ") {
    choose(from, shiftKey);
  } else if (["+", "=", "-"].includes(key)) {
    zoomBy(key === "-" ? 1 / 1.5 : 1.5, ...toScreen(xOf(from), yOf(from)));
    moveCursor(from);
  } else if (key === "0") {
    zoomToFit();
    moveCursor(from);
  } else if (viewButtons[key - 1]) {
    viewButtons[key - 1].click();
  } else return;
  event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.key === "/" && event.target !== searchBox) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape" && !byId("help").matches(":popover-open")) {
    event.preventDefault(); // a search field would clear itself at the first press
    if (state.selection.size) select([]);
    else searchFor("");
  }
};

let typing;
searchBox.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => searchFor(searchBox.value), 120);
};
searchBox.onkeydown = ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing) return;
  clearTimeout(typing);
  searchFor(searchBox.value);
  if (state.found) selectFound();
};
byId("zoom-in").onclick = () => zoomBy(1.5);
byId("zoom-out").onclick = () => zoomBy(1 / 1.5);
byId("zoom-fit").onclick = zoomToFit;
byId("captions").onchange = () => redraw();

byId("views").append(...viewButtons.map((input) => element("label", {}, input, input.value)));
byId("summary").textContent = [
  counted(data.total, "document"),
  placed < data.total && `${number(data.total - placed)} empty and not on the map`,
  counted(new Set(topics.ofNode).size, "topic"),
  `${rows} × ${cols} nodes`,
  toroidal && "opposite edges join",
].filter(Boolean).join(" · ");
byId("notice").textContent = [
  sampled && `This page lists a sample: ${number(documents.length)} of ${counted(placed, "document")}, the most typical of each node. Counts, colours and the word index cover them all.`,
  !data.hasText && "Document text and rare words are left out of this map.",
].filter(Boolean).join(" ");
byId("notice").hidden = !byId("notice").textContent;
showView("Topics");
