// The card that explains a moment, and the button that offers the strongest spike.

import { chooseMoment, zoomTo } from "./address.js";
import { byId, setNote, setText } from "./dom.js";
import * as format from "./format.js";
import { authors, showPosts, showRanking, terms } from "./posts.js";

const card = byId("moment");

export function showMoment({ moment, topPosts, spike, baseline }) {
  setNote(byId("spike"), spike && `Explain the spike at ${format.time(spike.from)}`);
  byId("spike").onclick = () => chooseMoment(spike);

  const title = moment ? `What happened, ${format.period(moment)}` : "";
  const opened = moment && title !== byId("moment-title").textContent;
  setText(byId("moment-title"), title);
  if (!moment && card.contains(document.activeElement)) byId("charts").focus();
  card.hidden = !moment;
  if (!moment) return;

  const share = format.shareOf(moment);
  const sentences = [`${format.whole(moment.sarcastic)} of ${format.plural(moment.labelled, "post")} sarcastic: `
    + [format.percent(share), format.againstBaseline(share, baseline)].filter(Boolean).join(", ")];
  if (moment.retweets) sentences.push(`Retweets make up ${format.percent(moment.retweets / moment.sarcastic, 0)} of those`);
  setText(byId("moment-summary"), moment.labelled ? `${sentences.join(". ")}.` : "No labelled posts in this moment.");

  showPosts(byId("moment-posts"), topPosts, "No sarcastic posts");
  showRanking(byId("moment-authors"), authors(moment.authors).slice(0, 5));
  const about = [...terms(moment.hashtags, "#"), ...terms(moment.mentions, "@")].sort((a, b) => b.sarcastic - a.sarcastic);
  showRanking(byId("moment-terms"), about.slice(0, 5), "No hashtags or mentions");
  byId("moment-zoom").onclick = () => zoomTo(moment);
  if (opened) byId("moment-summary").scrollIntoView({ block: "nearest" });
}

byId("moment-close").onclick = () => chooseMoment(null);
addEventListener("keydown", (event) => event.key === "Escape" && !event.target.matches("#search, #sentence") && chooseMoment(null));
