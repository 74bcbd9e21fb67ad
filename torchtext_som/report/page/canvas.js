// Drawing the cells, and the camera. The map's own units put neighbouring nodes 1 apart.

const canvas = byId("map");
const pen = canvas.getContext("2d");
const tip = largest(corners.map(([, y]) => y));
const bounds = {
  left: -0.5,
  top: -tip,
  width: cols + (rows > 1 ? shiftOf(1) : 0),
  height: (rows - 1) * rowPitch + 2 * tip,
};
const middle = () => ({ x: bounds.left + bounds.width / 2, y: bounds.top + bounds.height / 2 });
const camera = { ...middle(), zoom: 1, width: 1, height: 1 };

const fitScale = () =>
  clamp(Math.min((camera.width - 28) / bounds.width, (camera.height - 28) / bounds.height), 0.1, 220);
const scale = () => fitScale() * camera.zoom;
const toScreen = (x, y) =>
  [(x - camera.x) * scale() + camera.width / 2, (y - camera.y) * scale() + camera.height / 2];
const toMap = (x, y) =>
  [(x - camera.width / 2) / scale() + camera.x, (y - camera.height / 2) / scale() + camera.y];

function panBy(dx, dy) {
  camera.x = clamp(camera.x - dx / scale(), bounds.left, bounds.left + bounds.width);
  camera.y = clamp(camera.y - dy / scale(), bounds.top, bounds.top + bounds.height);
  redraw();
}

/** Zoom, keeping the point of the map that is at (x, y) on the screen in place. */
function zoomBy(factor, x = camera.width / 2, y = camera.height / 2) {
  const fixed = toMap(x, y);
  camera.zoom = clamp(camera.zoom * factor, 1, Math.max(200 / fitScale(), 2));
  const [movedX, movedY] = toScreen(...fixed);
  panBy(x - movedX, y - movedY);
  if (camera.zoom === 1) zoomToFit();
}

function zoomToFit() {
  Object.assign(camera, middle(), { zoom: 1 });
  redraw();
}

function bringIntoView(node) {
  const [x, y] = toScreen(xOf(node), yOf(node));
  const margin = Math.min(scale() / 2, camera.width / 2, camera.height / 2);
  panBy(clamp(x, margin, camera.width - margin) - x, clamp(y, margin, camera.height - margin) - y);
}

/** The nodes whose cells may reach into a rectangle of the screen. */
function nodesWithin(left, top, right, bottom, reach) {
  const [[x0, y0], [x1, y1]] = [toMap(left, top), toMap(right, bottom)];
  const within = [];
  const lastRow = Math.min(Math.floor((y1 + reach) / rowPitch), rows - 1);
  for (let row = Math.max(Math.ceil((y0 - reach) / rowPitch), 0); row <= lastRow; row++) {
    const lastCol = Math.min(Math.floor(x1 + reach - shiftOf(row)), cols - 1);
    for (let col = Math.max(Math.ceil(x0 - reach - shiftOf(row)), 0); col <= lastCol; col++) {
      within.push(row * cols + col);
    }
  }
  return within;
}

function fillCell(node, color, size) {
  const [x, y] = [xOf(node), yOf(node)];
  pen.beginPath();
  for (const [dx, dy] of corners) pen.lineTo(x + dx * size, y + dy * size);
  pen.fillStyle = color;
  pen.fill();
}

function strokePath(path, color, pixels) {
  Object.assign(pen, { strokeStyle: color, lineWidth: pixels / scale(), lineCap: "round" });
  pen.stroke(path);
}

function ring(members, color, pixels) {
  const path = outline(members, (node) => members.has(node));
  strokePath(path, "#ffffff", pixels + 3);
  strokePath(path, color, pixels);
}

function drawCells(layer, visible) {
  // Large cells stand apart; small ones overlap a little, or their seams would shimmer.
  const size = scale() > 9 ? 1 - Math.min(scale() / 60, 1) / scale() : 1 + 0.5 / scale();
  const focus = state.preview ?? (state.selection.size > 1 ? state.selection : null);
  for (const node of visible) {
    pen.globalAlpha = !focus || focus.has(node) ? 1 : 0.35;
    const share = layer.sizes?.[node] ?? 1;
    if (share < 1) fillCell(node, layer.grounds?.[node] ?? BLANK, size);
    fillCell(node, layer.fills[node], size * share);
  }
  pen.globalAlpha = 1;
  if (layer.regions === topicRegions) {
    const borders = outline(visible, (node) => topics.ofNode[node]);
    strokePath(borders, INK, clamp(scale() / 18, 0.7, layer.lines > 1 ? 2 : 1.2));
  }
  if (state.selection.size) ring(state.selection, INK, clamp(scale() / 8, 2, 4.5));
}

// The picture without the cursor, kept so that moving the pointer does not draw every cell again.
const still = document.createElement("canvas");
let stale = true;
let waiting = false;

function redraw(everything = true) {
  stale ||= everything;
  if (!waiting) requestAnimationFrame(draw);
  waiting = true;
}

function draw() {
  waiting = false;
  if (!canvas.width || !canvas.height) return;
  const ratio = canvas.width / camera.width;
  const useScreenUnits = () => pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  const useMapUnits = () => {
    useScreenUnits();
    pen.transform(scale(), 0, 0, scale(), ...toScreen(0, 0));
  };
  useScreenUnits();
  if (stale) {
    const visible = nodesWithin(0, 0, camera.width, camera.height, 0.6);
    pen.fillStyle = "#ffffff";
    pen.fillRect(0, 0, camera.width, camera.height);
    useMapUnits();
    drawCells(shownLayer(), visible);
    useScreenUnits();
    if (byId("captions").checked) drawCaptions(shownLayer(), visible);
    Object.assign(still, { width: canvas.width, height: canvas.height });
    still.getContext("2d").drawImage(canvas, 0, 0);
    stale = false;
  } else {
    pen.drawImage(still, 0, 0, camera.width, camera.height);
  }
  useMapUnits();
  if (state.cursor >= 0) ring(new Set([state.cursor]), "#1f5fbf", 2);
}

new ResizeObserver(() => {
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  stale = true;
  draw(); // at once: resizing has blanked the canvas
}).observe(canvas);
