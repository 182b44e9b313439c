// A job as it happens: its nodes and queries beside the paragraphs that pass their check.

import { get, isActive, poll, post, runLink } from "./api.js";
import { attempt, empty, fill, h, problem, sentence } from "./dom.js";
import { forgetTopic } from "./start.js";
import { nodeName, statusOf } from "./words.js";

// A new run has no address of its own until its model is loaded.
export async function jobView({ show, signal }, id) {
  const job = await get(`/api/jobs/${id}`, signal);
  const head = h("header.head", {}, h("h1", { dir: "auto" }, job.text));
  const live = liveView(job);
  if (!job.run) show(job.text, head, live.node);
  const last = job.run ? job : await live.follow(signal, (now) => now.run);
  if (last.run) {
    forgetTopic();
    return location.replace(runLink(last.run));
  }
  const from = job.kind === "start" ? "#/" : runLink(job.parent);
  const back = h("p.actions", {}, h("a.button.primary", { href: from }, "Go back and try again"));
  show(job.text, head, last.error
    ? empty("The run could not start", sentence(last.error), back)
    : empty("Cancelled", "It had not started, so nothing was kept.", back));
}

export function liveView(job) {
  const alert = problem();
  const status = h("span.now", { role: "status" });
  const bar = h("progress", { hidden: true, "aria-label": "Progress" });
  const onclick = attempt(alert, async () => {
    await post(`/api/jobs/${job.job}/cancel`);
    cancel.textContent = "Stopping…";
  });
  const cancel = h("button", { onclick }, "Cancel");
  const feed = feedView("Paragraphs appear here as they pass their check.");
  let said;

  function describe({ status: state, activity }) {
    const usual = state === "queued"
      ? "It starts when the jobs before it have finished."
      : "You can close this tab. The run goes on.";
    const text = activity?.message ?? usual;
    if (said !== state + text) fill(status, statusOf(state), h("span.hint", {}, text));
    said = state + text;
    bar.hidden = !activity;
    if (activity) bar.value = activity.done / activity.total;
  }

  async function follow(signal, enough = () => false) {
    let [seen, numbering, now] = [0, null, job];
    await poll(signal, 600, async () => {
      now = await get(`/api/jobs/${job.job}?after=${seen}`, signal);
      const stale = seen > 0 && now.feed !== numbering;
      numbering = now.feed;
      seen = stale ? 0 : seen + now.events.length;
      if (stale) feed.clear();
      else feed.add(now.events);
      if (isActive(now)) describe(now);
      return !isActive(now) || enough(now);
    });
    return now;
  }

  describe(job);
  return { node: [h("div.card.banner", {}, status, bar, cancel), alert, feed.node], follow };
}

export function feedView(placeholder) {
  const log = h("ol.timeline", { "aria-live": "polite" });
  const prose = h("div.prose.draft", { "data-empty": placeholder });
  const add = (events) => {
    for (const event of events) {
      if (event.kind === "paragraph") prose.append(h("p", { dir: "auto" }, event.text));
      else log.append(entry(event));
    }
  };
  const node = h("div.split.feed", {},
    h("section", {}, h("h2.kicker", {}, "Draft"), prose),
    h("section", {}, h("h2.kicker", {}, "Research"), log));
  return { node, add, clear: () => [log, prose].forEach((part) => fill(part)) };
}

function entry({ kind, text, detail }) {
  if (kind !== "step") return h(`li.${kind}`, { title: detail || null }, text);
  return h("li.step", {}, h("strong", {}, nodeName(text)), " ", h("code", {}, text), h("span.hint", {}, detail));
}
