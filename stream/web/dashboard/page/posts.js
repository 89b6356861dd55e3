// Draws posts and rankings.

import { authorTerm, toggleTerm } from "./address.js";
import { element, setList } from "./dom.js";
import * as format from "./format.js";

export const usualNote = ({ text, usual }) => `${text}, where ${format.range(usual)} is usual${usual.topic && ` for ${usual.topic}`}`;

export function highlightedText(parts) {
  if (!parts) return element("p", { className: "text note" }, "No text");
  const strongest = Math.max(...parts.map((part) => Math.abs(part.weight ?? 0)));
  return element("p", { className: "text", dir: "auto" }, ...parts.map((part) => {
    if (!part.weight) return part.text;
    const pull = `${part.weight > 0 ? "Points to" : "Points away from"} sarcasm (${part.weight.toFixed(2)} log-odds)`;
    return element("mark", {
      className: part.weight > 0 ? "" : "against",
      title: part.usual ? `${pull}\n${usualNote(part)}` : pull,
      "--strength": `${Math.round(8 + (22 * Math.abs(part.weight)) / strongest)}%`,
    }, part.text);
  }));
}

const labelNames = { sarcastic: "Sarcastic", not_sarcastic: "Not sarcastic", unscored: "Unscored" };

export function badge({ label, decidedBy, model, score, threshold, route }) {
  const reason = decidedBy === "hashtag" ? " · tagged" : model ? ` · ${score.toFixed(2)}` : "";
  const title = model ? `Score ${score.toFixed(3)} against a threshold of ${threshold.toFixed(3)}; ${route} route; ${model}` : "No model read this post";
  return element("span", { className: label === "sarcastic" ? "badge sarcastic" : "badge", title }, labelNames[label] + reason);
}

function drawPost(post) {
  const byline = element("div", { className: "byline" },
    // The rankings reach the same filter, without forty stops for the keyboard.
    post.author && element("button", {
      className: "link author", type: "button", tabIndex: -1, title: "Filter by this author", onclick: () => toggleTerm(authorTerm(post.author)),
    }, post.author),
    element("time", { dateTime: new Date(post.time).toISOString(), title: `Post ${post.id}` }, format.time(post.time)),
    post.copies > 1 ? element("b", { title: "Times posted or retweeted" }, `×${format.whole(post.copies)}`) : post.retweet && element("span", {}, "retweet"),
    badge(post));
  return element("li", { className: "post" }, byline, highlightedText(post.parts));
}

export function showPosts(list, posts, nothing) {
  setList(list, posts ?? [], { key: (post) => post.id, draw: drawPost, nothing });
}

// terms turns ranked names into rows: what to show, and what a click adds to the filter.
export function terms(ranked, sign) {
  return (ranked ?? []).map((row) => ({ ...row, name: sign === "unit:" ? row.name : sign + row.name, term: sign + row.name }));
}

export const authors = (ranked) => (ranked ?? []).map((row) => ({ ...row, term: authorTerm(row.name) }));

export function showRanking(list, rows, nothing = "None in sarcastic posts") {
  const most = rows[0]?.sarcastic;
  const draw = (row) => element("li", {}, element("button", {
    type: "button", onclick: () => toggleTerm(row.term), "--fill": `${row.fill}%`,
    title: `${row.name}: ${format.whole(row.sarcastic)} of ${format.plural(row.labelled, "post")} sarcastic`,
  },
  element("span", { className: "name" }, row.name),
  element("b", {}, format.short(row.sarcastic)),
  element("span", { className: "share" }, format.percent(format.shareOf(row), 0))));
  setList(list, rows.map((row) => ({ ...row, fill: Math.round((100 * row.sarcastic) / most) })), { key: (row) => row.term, draw, nothing });
}
