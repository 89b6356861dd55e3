// Asks for the view that the address describes, about once a second, and draws it.

import { choices, onChange } from "./address.js";
import { call } from "./call.js";
import { showControls } from "./controls.js";
import { byId, setNote, setText } from "./dom.js";
import * as format from "./format.js";
import { showMoment } from "./moment.js";
import { showPosts, showRanking, terms } from "./posts.js";
import { showFailure, showStatus } from "./status.js";
import { showTimeline } from "./timeline.js";
import "./try.js";

let request, timer, sequence = 0, pausedAt = null;

async function refresh() {
  clearTimeout(timer);
  request?.abort();
  const { signal } = (request = new AbortController());
  const query = choices(), started = performance.now();
  query.set("buckets", innerWidth < 640 ? 40 : 80);
  if (pausedAt !== null) query.set("paused", pausedAt);
  let view;
  try {
    view = await call(`api/view?${query}`, { signal });
  } catch (error) {
    if (signal.aborted) return;
    showFailure(error);
  }
  // A view that is slow to work out is asked for less often, and a hidden tab asks for none.
  timer = setTimeout(() => document.hidden || refresh(), Math.min(Math.max(1000, 4 * (performance.now() - started)), 5000));
  if (view) show(view);
}

function show(view) {
  sequence = view.sequence;
  showStatus(view);
  showTotals(view);
  showTimeline(view);
  showMoment(view);
  showRanking(byId("hashtags"), terms(view.hashtags, "#"));
  showRanking(byId("mentions"), terms(view.mentions, "@"));
  showRanking(byId("units"), terms(view.units, "unit:"));
  showFeed(view);
}

function showTotals(view) {
  const { all, sampledUntil, outside } = view, about = sampledUntil === null ? "" : "≈";
  setText(byId("posts"), about + format.whole(all.posts));
  setText(byId("posts-note"), format.rate(all.posts, view, all.posts));
  setText(byId("sarcastic"), about + format.whole(all.sarcastic));
  setText(byId("sarcastic-note"), format.rate(all.sarcastic, view, all.posts));
  setText(byId("share"), format.percent(format.shareOf(all)));
  setText(byId("share-note"), format.againstBaseline(format.shareOf(all), view.baseline));
  setNote(byId("sampled"), about && `Counts up to ${format.time(sampledUntil)} are estimated from a sample. A larger --memory keeps more.`);
  byId("outside").hidden = !outside;
  setText(byId("outside").firstElementChild, `${format.plural(outside, "more post")} outside this period.`);
}

function showFeed({ feed, all, waiting, otherModel }) {
  showPosts(byId("feed"), feed, waiting ? "Resume to see the new posts." : all.posts ? "No sarcasm here. Honestly." : "No posts match this filter and period.");
  setText(byId("pause"), pausedAt === null ? "Pause" : waiting ? `Resume · ${format.short(waiting)} new` : "Resume");
  setNote(byId("other-model"), otherModel && `Scored by ${otherModel}. Give the dashboard that --model to see the evidence.`);
}

byId("pause").addEventListener("click", () => {
  pausedAt = pausedAt === null ? sequence : null;
  refresh();
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
onChange(() => {
  showControls();
  refresh();
});
showControls();
refresh();
