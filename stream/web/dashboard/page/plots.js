// The two uPlot charts: how they look, and the numbers that they draw.

import * as format from "./format.js";

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// translucent takes one of the page's six-digit colours.
const translucent = (name, alpha) => colour(name) + alpha;

const font = "12px system-ui, sans-serif";
const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].flatMap((n) => [n, 2 * n, 5 * n]);

// frame is what both charts share. current() returns the view on show.
function frame(current, { height, yRange, yAxis, series, drawOver, hooks }) {
  const axis = { font, stroke: () => colour("--soft"), ticks: { show: false }, grid: { stroke: () => colour("--line"), width: 1 } };
  const xRange = () => {
    const { start, step, buckets } = current().axis;
    return [start, start + step * buckets];
  };
  return {
    width: 300, height, ms: 1, padding: [10, 8, 0, 0], legend: { show: false },
    cursor: { y: false, points: { show: false }, sync: { key: "time" }, drag: { setScale: false, dist: 8 } },
    scales: { x: { time: true, range: xRange }, y: { range: yRange } },
    axes: [
      { ...axis, size: 26, space: 80, grid: { show: false }, values: (_, ticks, _axis, _space, apart) => ticks.map((ms) => format.tick(ms, apart)) },
      { ...axis, size: 44, space: 34, ...yAxis },
    ],
    series: [{}, ...series],
    hooks: { drawAxes: [(plot) => shadeMoment(plot, current().moment)], draw: drawOver ? [drawOver] : [], ...hooks },
  };
}

function shadeMoment(plot, moment) {
  if (!moment) return;
  const { left, top, width, height } = plot.bbox;
  const [from, to] = [moment.from, moment.to].map((ms) => Math.min(Math.max(plot.valToPos(ms, "x", true), left), left + width));
  plot.ctx.save();
  plot.ctx.fillStyle = translucent("--cool", "26");
  plot.ctx.fillRect(from, top, to - from, height);
  plot.ctx.restore();
}

function drawBaseline(plot, share) {
  const { ctx, bbox } = plot;
  const y = Math.round(plot.valToPos(share, "y", true));
  ctx.save();
  ctx.strokeStyle = colour("--soft");
  ctx.lineWidth = 1.5 * uPlot.pxRatio;
  ctx.setLineDash([5 * uPlot.pxRatio, 4 * uPlot.pxRatio]);
  ctx.beginPath();
  ctx.moveTo(bbox.left, y);
  ctx.lineTo(bbox.left + bbox.width, y);
  ctx.stroke();
  ctx.restore();
}

// A value between two gaps has no line to show it.
function lonePoints(plot, series) {
  const values = plot.data[series];
  return [...values.keys()].filter((i) => values[i] !== null && (values[i - 1] ?? null) === null && (values[i + 1] ?? null) === null);
}

export function shareOptions(current, groups, hooks) {
  return frame(current, {
    height: 210, hooks,
    yRange: (_, _min, max) => [0, Math.min(1, Math.max(0.1, 1.1 * max, 1.5 * current().baseline.share))],
    yAxis: { values: (_, ticks) => ticks.map((share) => format.percent(share)) },
    series: groups.map((group) => ({
      stroke: () => colour(group.colour), width: 2,
      fill: groups.length === 1 ? () => translucent(group.colour, "1f") : undefined,
      points: { show: false, filter: lonePoints, size: 5, fill: () => colour(group.colour) },
    })),
    drawOver: (plot) => drawBaseline(plot, current().baseline.share),
  });
}

export function volumeOptions(current, layers, hooks) {
  const paths = uPlot.paths.bars({ size: [0.8, 60] });
  return frame(current, {
    height: 120, hooks,
    yRange: (_, _min, max) => [0, Math.max(2, 1.05 * max)],
    yAxis: { incrs: wholeSteps, space: 26, values: (_, ticks) => ticks.map(format.short) },
    // Stacked by drawing each running total over the one above it.
    series: layers.toReversed().map((layer) => ({ paths, width: 0, fill: () => colour(layer.colour), points: { show: false } })),
  });
}

const middles = ({ start, step, buckets }) => Array.from({ length: buckets }, (_, i) => start + (i + 0.5) * step);

export function shareData(view, groups) {
  // The first few posts of a bucket that is still filling would throw the line about.
  const filling = (buckets, i) => i === buckets.length - 1 && buckets[i].labelled < (buckets[i - 1]?.labelled ?? 0) / 3;
  return [middles(view.axis), ...groups.map(({ buckets }) => buckets.map((count, i) => (filling(buckets, i) ? null : format.shareOf(count))))];
}

export function volumeData(view, layers) {
  let totals = Array(view.axis.buckets).fill(0);
  return [middles(view.axis), ...layers.map(({ values }) => (totals = totals.map((total, i) => total + values[i]))).reverse()];
}
