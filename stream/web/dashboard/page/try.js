// The box that scores a sentence as it is typed.

import { call, Refusal } from "./call.js";
import { byId, element } from "./dom.js";
import * as format from "./format.js";
import { badge, highlightedText, usualNote } from "./posts.js";

const input = byId("sentence"), output = byId("verdict");
const note = (text) => element("p", { className: "note" }, text);
let request, timer;

function draw(verdict) {
  const { model, score, threshold, route, lang, label, parts } = verdict;
  const about = model ? `Threshold ${threshold.toFixed(2)} · ${route} route · ${format.language(lang)}` : "No text, or a language with no model";
  const gauge = model && element("div", {
    className: "gauge", "--score": `${100 * score}%`, "--threshold": `${100 * threshold}%`,
    "--colour": label === "sarcastic" ? "var(--accent)" : "var(--calm)",
  });
  const ranges = (parts ?? []).filter((part) => part.usual).map((part) => note(usualNote(part)));
  return [highlightedText(parts), gauge, element("div", { className: "heading" }, badge(verdict), note(about)), ...ranges].filter(Boolean);
}

async function score() {
  clearTimeout(timer);
  request?.abort();
  if (!input.value.trim()) return output.replaceChildren();
  const { signal } = (request = new AbortController());
  try {
    const body = JSON.stringify({ text: input.value });
    output.replaceChildren(...draw(await call("api/try", { method: "POST", headers: { "Content-Type": "application/json" }, body, signal })));
  } catch (error) {
    if (!signal.aborted) output.replaceChildren(note(error instanceof Refusal ? error.message : "Cannot reach deadpan."));
  }
}

input.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(score, 200);
});
byId("try-form").addEventListener("submit", (event) => {
  event.preventDefault();
  input.value ||= input.placeholder;
  score();
});
