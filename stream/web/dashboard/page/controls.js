// Ties the filter's controls to the address.

import { choices, choose, chooseRange } from "./address.js";
import { byId } from "./dom.js";

const search = byId("search"), range = byId("range");
const filterKeys = ["q", "retweets", "range", "from", "to", "at", "until"];
let timer, typing = false;

export function showControls() {
  const chosen = choices();
  if (search.value.trim() !== (chosen.get("q") ?? "")) search.value = chosen.get("q") ?? "";
  byId("retweets").checked = chosen.get("retweets") !== "off";
  range.value = chosen.has("from") ? "custom" : chosen.get("range") ?? "";
  if (range.selectedIndex < 0) range.value = "custom";
  for (const radio of document.querySelectorAll("[type=radio]")) radio.checked = radio.value === (chosen.get(radio.name) ?? "");
  byId("reset").hidden = !filterKeys.some((key) => chosen.has(key));
  document.title = chosen.has("q") ? `${chosen.get("q")} · deadpan` : "deadpan";
}

// One search makes one history entry, however many pauses it is typed with.
function applySearch() {
  clearTimeout(timer);
  choose({ q: search.value.trim() }, { replace: typing });
  typing = document.activeElement === search;
}

search.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(applySearch, 200);
});
search.addEventListener("blur", applySearch);
byId("filter").addEventListener("submit", (event) => {
  event.preventDefault();
  applySearch();
});
byId("retweets").addEventListener("change", ({ target }) => choose({ retweets: target.checked ? "" : "off" }));
range.addEventListener("change", () => chooseRange(range.value));
byId("show-all").addEventListener("click", () => chooseRange("all"));
byId("reset").addEventListener("click", () => {
  choose(Object.fromEntries(filterKeys.map((key) => [key, ""])));
  range.focus(); // the button has gone
});
for (const id of ["split", "feed-kind"]) byId(id).addEventListener("change", ({ target }) => choose({ [target.name]: target.value }));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("#search, #sentence")) return;
  event.preventDefault();
  search.focus();
});
