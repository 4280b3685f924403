// The probability histogram, the threshold curves and the alignment pictures.

const PLOT = { left: 44, right: 508, top: 20, bottom: 178 };
const plotX = (share) => PLOT.left + share * (PLOT.right - PLOT.left);
const plotY = (share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function verticalLine(svg, at, kind) {
  return shape(svg, "line", { class: kind, x1: plotX(at), x2: plotX(at), y1: PLOT.top, y2: PLOT.bottom });
}

function drawAxes(svg, ticks) {
  const [low, high] = overview.gray.map(plotX);
  shape(svg, "rect", { class: "band", x: low, width: high - low, y: PLOT.top, height: PLOT.bottom - PLOT.top });
  for (const [share, label] of ticks) {
    const y = plotY(share);
    shape(svg, "line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y });
    shape(svg, "text", { x: PLOT.left - 6, y: y + 4, "text-anchor": "end" }, label);
  }
  for (const at of [0, 0.25, 0.5, 0.75, 1]) {
    shape(svg, "text", { x: plotX(at), y: PLOT.bottom + 16, "text-anchor": "middle" }, at);
  }
  verticalLine(svg, overview.threshold, "marker");
}

function drawHistogram(svg) {
  const { histogram, threshold, gray } = overview;
  const decades = Math.ceil(Math.log10(Math.max(...histogram, 10)));
  // The axis starts below one, so that a single turn has a visible column.
  const height = (count) => (Math.log10(count) + 0.3) / (decades + 0.3);
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const counts = Array.from({ length: decades + 1 }, (_, decade) => 10 ** decade);
  drawAxes(svg, counts.map((count) => [height(count), compact.format(count)]));
  shape(svg, "text", { x: plotX(threshold), y: 12, "text-anchor": "middle" }, `threshold ${threshold.toFixed(2)}`);
  histogram.forEach((count, step) => {
    if (!count) return;
    const middle = (step + 0.5) / histogram.length;
    const zone = middle >= gray[1] ? "repeat" : middle >= gray[0] ? "gray" : "new";
    const y = plotY(height(count));
    const width = (PLOT.right - PLOT.left) / histogram.length - 1;
    const x = plotX(step / histogram.length);
    const column = shape(svg, "rect", { class: `column ${zone}`, x, y, width, height: PLOT.bottom - y });
    shape(column, "title", {}, `${counted(count, "turn")} near ${middle.toFixed(2)}`);
  });
}

// A calibrated probability is an expected number of repeats, so the curves need no labels.
function drawThresholds(svg, reading) {
  const { histogram, expectedRepeats } = overview;
  const points = histogram.map((_, step) => {
    const turns = sum(histogram.slice(step));
    const found = sum(expectedRepeats.slice(step));
    const recall = found / sum(expectedRepeats);
    return { at: step / histogram.length, turns, precision: found / turns, recall, flagged: turns / sum(histogram) };
  });
  drawAxes(svg, [0, 0.25, 0.5, 0.75, 1].map((share) => [share, percent(share)]));
  const legends = { precision: "expected precision", recall: "expected recall", flagged: "turns flagged" };
  Object.entries(legends).forEach(([curve, legend], position) => {
    const known = points.filter((point) => Number.isFinite(point[curve]));
    shape(svg, "polyline", { class: curve, points: known.map((point) => `${plotX(point.at)},${plotY(point[curve])}`).join(" ") });
    shape(svg, "text", { class: `legend ${curve}`, x: PLOT.left + position * 125, y: 12 }, legend);
  });
  let cursor;
  const read = (at) => {
    const point = points[Math.max(0, Math.min(points.length - 1, Math.round(at * points.length)))];
    cursor?.remove();
    cursor = verticalLine(svg, point.at, "cursor");
    const expected = `; going by the probabilities, precision ${percent(point.precision)} and recall ${percent(point.recall || 0)}`;
    reading.textContent = `At ${point.at.toFixed(2)}: ${counted(point.turns, "turn")} flagged${point.turns ? expected : ""}.`;
  };
  svg.onpointermove = (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    read((x - PLOT.left) / (PLOT.right - PLOT.left));
  };
  read(overview.threshold);
}

// Rows are the earlier turn and columns this one. A repeat shows as a strong diagonal.
function drawPicture({ caption, height, width, cells, box, rows, columns }) {
  const margin = rows.length ? 24 : 1;
  const size = rows.length ? 15 : Math.max(2, Math.floor(300 / Math.max(height, width)));
  const [across, down] = [margin + width * size + 1, margin + height * size + 1];
  const canvas = element("canvas", { width: across * 2, height: down * 2, style: `width: ${across}px` });
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);
  const likeness = atob(cells);
  pen.scale(2, 2);
  pen.fillStyle = colour("--accent");
  for (let cell = 0; cell < likeness.length; cell++) {
    pen.globalAlpha = 0.04 + likeness.charCodeAt(cell) / 266;
    pen.fillRect(margin + (cell % width) * size, margin + Math.floor(cell / width) * size, size, size);
  }
  Object.assign(pen, { globalAlpha: 1, fillStyle: colour("--quiet"), strokeStyle: colour("--repeat"), lineWidth: 1.5 });
  Object.assign(pen, { font: "9px sans-serif", textAlign: "center", textBaseline: "middle" });
  rows.forEach((label, row) => pen.fillText(label, margin / 2, margin + (row + 0.5) * size));
  columns.forEach((label, column) => pen.fillText(label, margin + (column + 0.5) * size, margin - 8));
  const [top, bottom, left, right] = box;
  pen.strokeRect(margin + left * size, margin + top * size, (right - left) * size, (bottom - top) * size);
  return element("figure", {}, canvas, element("figcaption", { className: "quiet" }, caption));
}

drawHistogram(byId("histogram"));
drawThresholds(byId("thresholds"), byId("threshold-reading"));
