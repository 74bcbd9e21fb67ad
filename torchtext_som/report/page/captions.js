// Words on the map: the names of regions from afar, and each node's keywords from close by.

const FONT = getComputedStyle(document.body).fontFamily;
const PADDING = 6;

function drawCaptions(layer, visible) {
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (camera.zoom > 1.4 && scale() >= 64) visible.forEach((node) => drawKeywords(layer, node));
  else placeCaptions(layer).forEach(drawCaption);
}

function setFont(size, bold) {
  pen.font = `${bold ? 700 : 400} ${size}px ${FONT}`;
}

function write(text, x, y, width) {
  pen.direction = isRightToLeft(text) ? "rtl" : "ltr";
  pen.fillText(text, x, y, width);
}

function cut(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function drawKeywords(layer, node) {
  const size = clamp(scale() / 7.5, 11, 16);
  const words = hits[node] ? data.keywords[node].slice(0, Math.floor(scale() / size / 1.95)) : [];
  const [x, y] = toScreen(xOf(node), yOf(node));
  pen.fillStyle = inkOn(layer.fills[node]);
  words.forEach((word, line) => {
    setFont(size, line === 0);
    const text = cut(word, Math.floor(scale() / size / 0.48));
    write(text, x, y + (line - (words.length - 1) / 2) * size * 1.25, scale() * 0.88);
  });
}

/** Give every island the smallest caption first, then let each grow while it has room. */
function placeCaptions({ regions, lines, avoids }) {
  const placedAt = new Map();
  const mainIsland = new Map(regions.islands.toReversed().map((island) => [island[0], island]));
  const inView = regions.islands.filter(([, x, y]) => {
    [x, y] = toScreen(x, y);
    return x > 0 && y > 0 && x < camera.width && y < camera.height;
  });
  for (let count = regions === topicRegions ? 0 : 1; count <= lines; count++) {
    for (const island of inView) {
      const [group, , , cells] = island;
      const area = cells * scale() ** 2;
      const main = mainIsland.get(group) === island;
      if (!main && area < (regions === topicRegions ? 900 : 9000)) continue;
      const size = lines > 1 ? clamp(Math.round(Math.sqrt(area) / 13), 11, 17) : 12;
      const caption = measureCaption(regions, island, count, size);
      const crowded = caption.width * caption.height > area * (main && count < 2 ? 0.6 : 0.3);
      if (crowded && placedAt.has(island)) continue;
      const { left, top, width, height } = caption;
      // A caption must not hide what a search has lit up.
      if (avoids && nodesWithin(left, top, left + width, top + height, 0.4).some(avoids)) continue;
      const clashes = ([other, box]) => other !== island && overlap(caption, box);
      if (![...placedAt].some(clashes)) placedAt.set(island, caption);
    }
  }
  return [...placedAt.values()];
}

const overlap = (a, b) =>
  a.left < b.left + b.width + 2 && b.left < a.left + a.width + 2 &&
  a.top < b.top + b.height + 2 && b.top < a.top + a.height + 2;

function measureCaption(regions, [group, mapX, mapY], count, size) {
  const [first = "", ...others] = regions.words(group).slice(0, count).map((word) => cut(word, 24));
  const badge = regions.badge(group);
  setFont(size - 2, true);
  const badgeWidth = badge ? pen.measureText(badge).width + (first ? 5 : 0) : 0;
  setFont(size, true);
  const headWidth = badgeWidth + pen.measureText(first).width;
  setFont(size - 1, false);
  const width = largest([headWidth, ...others.map((word) => pen.measureText(word).width)]) + 2 * PADDING;
  const height = (1 + others.length) * size * 1.25 + PADDING;
  const [x, y] = toScreen(mapX, mapY);
  const left = clamp(x - width / 2, 2, camera.width - width - 2);
  const top = clamp(y - height / 2, 2, camera.height - height - 2);
  return { badge, first, others, size, badgeWidth, headWidth, left, top, width, height };
}

function drawCaption({ badge, first, others, size, badgeWidth, headWidth, ...box }) {
  pen.beginPath();
  pen.roundRect(box.left, box.top, box.width, box.height, 6);
  Object.assign(pen, { fillStyle: "#fffffff0", strokeStyle: "#1d243330", lineWidth: 1 });
  pen.fill();
  pen.stroke();
  const x = box.left + box.width / 2;
  const yOfLine = (line) => box.top + PADDING / 2 + (line + 0.54) * size * 1.25;
  const onward = isRightToLeft(first) ? -1 : 1; // the number comes first in reading order
  setFont(size - 2, true);
  pen.fillStyle = first ? "#5b6477" : INK;
  write(badge, x - onward * (headWidth - pen.measureText(badge).width) / 2, yOfLine(0));
  pen.fillStyle = INK;
  setFont(size, true);
  write(first, x + onward * badgeWidth / 2, yOfLine(0));
  setFont(size - 1, false);
  others.forEach((word, line) => write(word, x, yOfLine(line + 1)));
}
