// The ways to colour the map. A layer has a fill per node, regions to name, and a legend.
// With `sizes`, a fill covers only part of its cell, on one of the `grounds`.

const INK = "#1d2433";
const BLANK = "#f0f2f5";
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

function mix(from, to, share) {
  const end = channels(to);
  const mixed = channels(from).map((start, i) => Math.round(start + (end[i] - start) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function shade(ramp, share) {
  const at = clamp(share, 0, 1) * (ramp.length - 1);
  return mix(ramp[Math.floor(at)], ramp[Math.ceil(at)], at % 1);
}

function inkOn(color) {
  const [red, green, blue] = channels(color);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 130 ? INK : "#ffffff";
}

const rampLegend = (title, ramp, low, high) => [
  title,
  element("b", {}, low),
  element("span", { className: "ramp", style: { background: `linear-gradient(90deg, ${ramp})` } }),
  element("b", {}, high),
];

const topicRegions = {
  ...topics,
  title: "Topics",
  badge: (topic) => String(topic),
  words: (topic) => topics.keywords[topic],
  name: (topic) => `Topic ${topic}`,
  members: (topic) => nodes.filter((node) => topics.ofNode[node] === topic),
};
const labelRegions = labels && {
  ...labels,
  title: "Known labels",
  badge: () => "",
  words: (label) => [labels.names[label]],
  name: (label) => `Nodes with label ${labels.names[label]}`,
  members(label) {
    const members = [];
    nodesOfLabel(label, (node) => members.push(node));
    return members;
  },
};

function topicLayer() {
  const grounds = topics.ofNode.map((topic) => topics.colors[topic]);
  const legend = [
    hits.includes(0) && "Nodes with a dot hold no documents.",
    "Click a node to read it; zoom in for its words.",
  ];
  return {
    grounds,
    fills: grounds.map((color, node) => (hits[node] ? color : mix(color, "#ffffff", 0.7))),
    sizes: hits.map((count) => (count ? 1 : 0.2)),
    lines: 3,
    legend: [legend.filter(Boolean).join(" ")],
  };
}

function distanceLayer() {
  const [low, high] = [-largest(data.uMatrix.map((value) => -value)), largest(data.uMatrix)];
  const ramp = data.ramps.distance;
  return {
    fills: data.uMatrix.map((value) => shade(ramp, (value - low) / (high - low || 1))),
    legend: rampLegend("Distance to neighbouring nodes", ramp, low.toPrecision(2), high.toPrecision(2)),
    detail: (node) => `distance to neighbours ${data.uMatrix[node]}`,
  };
}

/** The square root keeps one crowded node from washing out the rest. */
function densityLayer() {
  const [most, ramp] = [Math.max(largest(hits), 1), data.ramps.density];
  return {
    fills: hits.map((count) => (count ? shade(ramp, Math.sqrt(count / most)) : BLANK)),
    legend: rampLegend("Documents on the node", ramp, "0", number(most)),
  };
}

function labelLayer() {
  const main = hits.map(() => 0);
  labels.names.forEach((_, label) => {
    nodesOfLabel(label, (node, count) => (main[node] = Math.max(main[node], count)));
  });
  return {
    fills: labels.ofNode.map((label) => labels.colors[label] ?? BLANK),
    sizes: main.map((count, node) => (count ? Math.sqrt(Math.min(count / hits[node], 1)) : 1)),
    regions: labelRegions,
    lines: 2,
    legend: ["Each node's commonest label, filling the cell by its share. Grey nodes have none."],
    detail: (node) => main[node] && `${number(main[node])} labelled ${labels.names[labels.ofNode[node]]}`,
  };
}

function searchLayer({ strength, terms }) {
  const [most, ramp] = [largest(strength), data.ramps.distance.slice(1)];
  const title = `Documents with the ${terms.length > 1 ? "scarcest of the words" : "word"}`;
  const faded = topics.colors.map((color) => mix(mix(color, "#c0c6d0", 0.6), "#ffffff", 0.78));
  const lit = (count) => shade(ramp, most > 1 ? Math.sqrt((count - 1) / (most - 1)) : 0.5);
  return {
    ...LAYER_DEFAULTS,
    fills: strength.map((count, node) => (count ? lit(count) : faded[topics.ofNode[node]])),
    legend: most > 1 ? rampLegend(title, ramp, "1", number(most))
      : [most ? "The coloured nodes match." : "No node matches."],
    detail: (node) => strength[node] && `${title}: ${number(strength[node])}`,
    avoids: (node) => strength[node] > 0,
  };
}

const LAYER_DEFAULTS = { regions: topicRegions, lines: 1 };
const LAYERS = {
  "Topics": topicLayer,
  "U-matrix": distanceLayer,
  "Density": densityLayer,
  ...(labels && { "Labels": labelLayer }),
};
const makeLayer = (name) => ({ ...LAYER_DEFAULTS, ...LAYERS[name]() });
const shownLayer = () => state.found?.layer ?? state.layer;
