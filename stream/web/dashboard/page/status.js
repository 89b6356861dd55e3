// Says whether the page is live and, where there is nothing to draw, why.

import { Refusal } from "./call.js";
import { byId, setNote, setText } from "./dom.js";
import * as format from "./format.js";

const quietAfter = 60000;
let hasPosts = false;

function setState(name, className, problem) {
  setText(byId("state"), name);
  byId("state").className = className;
  setNote(byId("problem"), problem);
}

function setEmpty(title, advice) {
  document.body.classList.toggle("no-posts", !hasPosts);
  byId("empty").hidden = hasPosts;
  setText(byId("empty-title"), title);
  setText(byId("empty-advice"), advice);
}

export function showStatus({ held, newest, now, problem, topic, unreadable }) {
  hasPosts = held > 0;
  document.body.classList.remove("stale");
  setText(byId("topic"), `topic ${topic}`);
  setNote(byId("unreadable"), unreadable > 0 && `Left out: ${format.plural(unreadable, "message")} with no result record.`);
  if (problem) setState("No stream", "down", `Cannot read the topic ${topic}: ${problem}`);
  else if (!hasPosts) setState("Waiting", "");
  else if (now - newest > quietAfter) setState(`Newest post ${format.duration(now - newest)} old`, "");
  else setState("Live", "live");

  if (problem) {
    setEmpty("Waiting for Kafka", "The page fills by itself once the topic can be read.");
  } else if (unreadable) {
    setEmpty("These are not results", `The topic ${topic} holds ${format.plural(unreadable, "message")}, and none is a result record. `
      + "Point --topic at the worker's output topic.");
  } else {
    setEmpty("Nothing yet. Riveting.", `Results appear here as soon as a worker writes to the topic ${topic}. `
      + "For older ones, start the dashboard with a longer --since.");
  }
}

export function showFailure(error) {
  document.body.classList.add("stale");
  if (error instanceof Refusal && error.status === 400) {
    setState("Bad filter", "down", `This view cannot be shown: ${error.message}.`);
    setEmpty("This link does not work", "Reset clears its filter.");
  } else if (error instanceof Refusal && error.status === 401) {
    setState("Signed out", "down", "The token has changed. Reload the page to sign in again.");
    setEmpty("Signed out", "Reload the page to sign in again.");
  } else {
    setState("Disconnected", "down", `Cannot reach deadpan. Trying again${hasPosts ? "; these are the last figures that it sent" : ""}.`);
    setEmpty("Disconnected", "The page fills by itself once deadpan answers.");
  }
}
