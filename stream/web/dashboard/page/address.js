// The address holds everything that the reader has chosen, so that a link shows the same view.

export const choices = () => new URLSearchParams(location.search);

let changed = () => {};

export function onChange(listener) {
  changed = listener;
  addEventListener("popstate", listener);
}

// choose sets keys, and removes those whose value is empty. While typing, it replaces the history entry.
export function choose(changes, { replace = false } = {}) {
  const next = choices();
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  const search = next.toString().replaceAll("%3A", ":");
  const target = location.pathname + (search && `?${search}`);
  if (target === location.pathname + location.search) return;
  history[replace ? "replaceState" : "pushState"](null, "", target);
  changed();
}

const instant = (ms) => new Date(ms).toISOString().replace(".000", "");

export const chooseMoment = (period) => choose({ at: period && instant(period.from), until: period && instant(period.to) });
export const zoomTo = (period) => choose({ range: "", from: instant(period.from), to: instant(period.to) });
export const chooseRange = (range) => choose({ range, from: "", to: "" });

// toggleTerm adds a part to the filter, or takes it out again.
export function toggleTerm(term) {
  const parts = (choices().get("q") ?? "").split(/\s+/).filter(Boolean);
  choose({ q: (parts.includes(term) ? parts.filter((part) => part !== term) : [...parts, term]).join(" ") });
}

export const authorTerm = (author) => (/\s/.test(author) ? `from:"${author}"` : `from:${author}`);
