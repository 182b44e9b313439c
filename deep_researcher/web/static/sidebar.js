// The queue and past runs.

import { get, jobLink, runLink } from "./api.js";
import { fill, h, sentence } from "./dom.js";
import { statusOf } from "./words.js";

const [list, filter, menu] = ["run-list", "filter", "menu"].map((id) => document.getElementById(id));
const FILTER_FROM = 8;
let rows = [];
let drawn = "";

export function watchRuns() {
  const setOpen = (open) => menu.setAttribute("aria-expanded", String(open));
  menu.addEventListener("click", () => setOpen(menu.getAttribute("aria-expanded") === "false"));
  document.getElementById("runs").addEventListener("click", (event) => {
    if (event.target.closest("a")) setOpen(false);
  });
  filter.addEventListener("input", draw);
  for (const name of ["hashchange", "runs-changed"]) addEventListener(name, load);
  setInterval(() => document.hidden || load(), 4000);
  load();
}

async function load() {
  try {
    const [jobs, runs] = await Promise.all([get("/api/jobs"), get("/api/runs")]);
    const work = jobs.filter((job) => job.kind !== "ask");
    const resting = runs.filter((run) => !work.some((job) => job.run === run.run));
    rows = [
      ...work.map((job) => ({ link: jobLink(job), topic: job.text, status: job.status, queue: true })),
      ...resting.map((run) => ({ ...run, link: runLink(run.run) })),
    ];
    draw();
  } catch (error) {
    if (error.status === 0) return;
    drawn = "";
    fill(list, h("p.hint", {}, error.status === 401 ? "Sign in to see runs." : sentence(error.message)));
  }
}

function draw() {
  const state = JSON.stringify([rows, filter.value, location.hash]);
  if (state === drawn) return;
  drawn = state;
  filter.hidden = rows.length < FILTER_FROM && !filter.value;
  const focused = list.querySelector(":focus")?.hash;
  const found = rows.filter((row) => row.topic.toLowerCase().includes(filter.value.toLowerCase()));
  const none = rows.length ? "No topic has those words." : "Your runs will be listed here.";
  fill(list,
    group("In progress", found.filter((row) => row.queue)),
    group("Past runs", found.filter((row) => !row.queue)),
    !found.length && h("p.hint", {}, none));
  [...list.querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
}

function group(title, members) {
  return members.length > 0 && [h("p.kicker", {}, title), h("ul", {}, members.map(item))];
}

function item({ link, topic, status, created, kind }) {
  const here = `${location.hash}/`.startsWith(`${link}/`);
  const day = created && new Date(created).toLocaleDateString([], { month: "short", day: "numeric" });
  return h("li", {},
    h("a", { href: link, "aria-current": here && "page" },
      h("span.topic", { dir: "auto" }, topic),
      h("span.meta", {}, statusOf(status), [day, kind !== "run" && kind].filter(Boolean).join(" · "))));
}
