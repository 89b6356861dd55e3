// The charts' card: legend, tooltip, and choosing a moment by pointer or keyboard.

import { choices, chooseMoment, zoomTo } from "./address.js";
import { byId, element, setText } from "./dom.js";
import * as format from "./format.js";
import { shareData, shareOptions, volumeData, volumeOptions } from "./plots.js";

const box = byId("charts"), tooltip = byId("tooltip");
const knownColours = { general: 0, numeric: 1, en: 0, ta: 1, ml: 2 };

let view, groups, plots = [], builtFor, pointedAt = null;

function splitIntoGroups() {
  const split = choices().get("split");
  const series = { route: view.routes, lang: view.languages }[split];
  if (!Array.isArray(series)) return [{ ...view.all, title: "Sarcastic", colour: "--accent", whole: true }];
  return series.map((one, i) => ({
    ...one,
    title: split === "lang" ? format.language(one.name) : one.name.replace(/^./, (first) => first.toUpperCase()),
    colour: one.name === "unscored" ? "--calm" : `--series-${knownColours[one.name] ?? 3 + (i % 2)}`,
  }));
}

function volumeLayers() {
  if (!groups[0].whole) return groups.map(({ colour, buckets }) => ({ colour, values: buckets.map((count) => count.posts) }));
  return [
    { colour: "--accent", values: view.all.buckets.map((count) => count.sarcastic) },
    { colour: "--calm", values: view.all.buckets.map((count) => count.posts - count.sarcastic) },
  ];
}

export function showTimeline(next) {
  view = next;
  groups = splitIntoGroups();
  const layers = volumeLayers(), data = [shareData(view, groups), volumeData(view, layers)];
  const shape = groups.map((group) => group.title + group.colour).join();
  if (shape === builtFor) {
    plots.forEach((plot, i) => plot.setData(data[i]));
  } else {
    builtFor = shape;
    build(layers, data);
  }
  setText(byId("volume-title"), `Posts per ${format.duration(view.axis.step).replace(/^1 /, "")}`);
  box.ariaValueMax = view.axis.buckets - 1;
  showLegend();
  showTooltip();
}

function build(layers, data) {
  plots.forEach((plot) => plot.destroy());
  const hooks = { setSelect: [zoomToSelection], setCursor: [followPointer] };
  plots = [
    new uPlot(shareOptions(() => view, groups, hooks), data[0], byId("share-chart")),
    new uPlot(volumeOptions(() => view, layers, hooks), data[1], byId("volume-chart")),
  ];
  for (const plot of plots) {
    plot.over.addEventListener("click", (event) => chooseMoment(periodOf(bucketAt(plot, event.clientX - plot.over.getBoundingClientRect().left))));
  }
  resize();
}

function resize() {
  if (box.clientWidth) plots.forEach((plot) => plot.setSize({ width: box.clientWidth, height: plot.height }));
}

const clampBucket = (i) => Math.min(Math.max(i, 0), view.axis.buckets - 1);
const bucketAt = (plot, x) => clampBucket(Math.floor((plot.posToVal(x, "x") - view.axis.start) / view.axis.step));

function periodOf(first, last = first) {
  const { start, step } = view.axis;
  return { from: start + first * step, to: start + (last + 1) * step };
}

function zoomToSelection(plot) {
  const { left, width } = plot.select;
  if (width < 1) return;
  zoomTo(periodOf(bucketAt(plot, left), bucketAt(plot, left + width)));
  requestAnimationFrame(() => plots.forEach((each) => each.setSelect({ left: 0, width: 0 }, false)));
}

function followPointer(plot) {
  pointedAt = plot.cursor.left >= 0 ? bucketAt(plot, plot.cursor.left) : null;
  showTooltip();
}

const swatch = (colour) => element("span", { className: "swatch", "--colour": colour && `var(${colour})` });

function showLegend() {
  const entries = groups.map((group) => {
    const figures = group.labelled ? `${format.percent(format.shareOf(group))} of ${format.whole(group.labelled)}` : format.whole(group.posts);
    return element("li", {}, swatch(group.colour), group.whole ? group.title : `${group.title}: ${figures}`);
  });
  if (groups[0].whole) entries.push(element("li", {}, swatch("--calm"), "Other posts"));
  const { usual, share } = view.baseline;
  const baseline = element("li", { title: usual ? "The share of ordinary posts that the model flags" : "The share in the whole topic" },
    element("span", { className: "swatch dashed" }), `${usual ? "Usual flag rate" : "Topic's average"}: ${format.percent(share)}`);
  byId("legend").replaceChildren(...entries, baseline);
}

function showTooltip() {
  tooltip.hidden = pointedAt === null;
  if (pointedAt === null) return;
  const bucket = clampBucket(pointedAt);
  const lines = groups.map(({ buckets, title, colour }) => {
    const count = buckets[bucket];
    const figures = count.labelled
      ? `${format.percent(format.shareOf(count))}, ${format.whole(count.sarcastic)} of ${format.whole(count.labelled)}`
      : format.plural(count.posts, "post");
    return element("div", {}, swatch(colour), `${title}: ${figures}`);
  });
  tooltip.replaceChildren(element("b", {}, format.period(periodOf(bucket))), ...lines);
  const x = plots[0].over.offsetLeft + plots[0].cursor.left, width = tooltip.offsetWidth;
  tooltip.style.left = `${Math.max(0, x + 14 + width < box.clientWidth ? x + 14 : x - 14 - width)}px`;
}

function pointAt(bucket) {
  const { from, to } = periodOf(bucket);
  plots.forEach((plot) => plot.setCursor({ left: plot.valToPos((from + to) / 2, "x"), top: 1 }));
  box.ariaValueNow = bucket;
  box.ariaValueText = [...tooltip.children].map((line) => line.textContent).join("; ");
}

box.addEventListener("keydown", (event) => {
  if (!view || event.altKey || event.ctrlKey || event.metaKey) return;
  const last = view.axis.buckets - 1, at = pointedAt ?? last;
  const target = { ArrowLeft: at - 1, ArrowRight: at + 1, PageDown: at - 10, PageUp: at + 10, Home: 0, End: last }[event.key];
  if (target !== undefined) pointAt(clampBucket(target));
  else if (event.key === "Enter" || event.key === " ") chooseMoment(periodOf(at));
  else return;
  event.preventDefault();
});
box.addEventListener("focus", () => view && box.matches(":focus-visible") && pointAt(view.axis.buckets - 1));
box.addEventListener("blur", () => plots.forEach((plot) => plot.setCursor({ left: -10, top: -10 })));
new ResizeObserver(resize).observe(box);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plots.forEach((plot) => plot.redraw()));
