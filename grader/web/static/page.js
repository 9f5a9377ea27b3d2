// The course list and the lesson. All HTML comes from the server, already escaped.

import { request } from "./api.js";
import { createEditor, markFaults } from "./editor.js";
import { keepSaved } from "./work.js";

const main = document.querySelector("main");
const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function notify(message) {
  if ($("notice").textContent !== message) $("notice").textContent = message;
  $("notice").hidden = !message;
}

const reporting = (action) => () => action().catch((error) => notify(error.message));

function showHints({ hints, hintsLeft }) {
  const unseen = hints.slice($("hints").children.length);
  $("hints").append(...unseen.map((innerHTML) => element("li", { innerHTML })));
  $("hint").hidden = !hints.length && !hintsLeft;
  $("hint").ariaDisabled = !hintsLeft;
  $("hint").textContent = hintsLeft ? `Show a hint (${hintsLeft} left)` : "No more hints";
}

async function showLesson(url) {
  const lesson = await request("GET", url);
  document.title = lesson.title;
  main.innerHTML = lesson.html;
  showHints(lesson);
  const editor = await createEditor($("editor"));
  let trouble = "";
  const work = keepSaved(editor, url, lesson, ({ state, conflict, problem = "" }) => {
    $("saved").textContent = state;
    $("conflict").hidden = !conflict;
    if (problem || $("notice").textContent === trouble) notify(problem);
    trouble = problem;
  });

  // A new run supersedes the one under way, so that an endless loop need not be waited out.
  // No more than two are sent at once, which leaves the server free for other tabs.
  let latest = 0;
  const running = new Set();
  async function submit(action) {
    const turn = ++latest;
    $("outcome").ariaBusy = true;
    notify("");
    const slow = setTimeout(() => turn === latest && $("outcome").replaceChildren("Running…"), 400);
    try {
      while (running.size > 1) await Promise.race(running);
      const source = await work.save();
      if (turn !== latest) return;
      if (source === null) return $("outcome").replaceChildren("Not run, because it could not be saved.");
      const reply = request("POST", `${url}/${action}`, { source });
      const ended = reply.catch(() => {}).then(() => running.delete(ended));
      running.add(ended);
      const outcome = await reply;
      if (turn !== latest) return;
      const passed = action === "check" && outcome.verdict === "passed";
      $("outcome").innerHTML = outcome.html;
      $("onward").hidden = !passed;
      if (passed) $("passed").hidden = false;
      if (source === editor.getValue()) markFaults(editor, outcome.faults);
      ($("outcome").querySelector(".headline") ?? $("outcome").firstElementChild).scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (turn !== latest) return;
      $("outcome").replaceChildren();
      $("onward").hidden = true;
      notify(error.message);
    } finally {
      clearTimeout(slow);
      if (turn === latest) $("outcome").ariaBusy = false;
    }
  }

  const swapping = (swap) => reporting(async () => {
    const copies = await swap();
    notify(copies.length ? `The version that you replaced is kept in ${copies.join(" and ")}.` : "");
    editor.focus();
  });
  $("run").onclick = () => submit("run");
  $("check").onclick = () => submit("check");
  $("hint").onclick = reporting(async () => showHints(await request("POST", `${url}/hint`)));
  $("reset").onclick = swapping(work.startAgain);
  $("keep-page").onclick = swapping(work.keepPage);
  $("keep-file").onclick = swapping(work.keepFile);
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.key === "s") work.save();
    else submit(event.shiftKey ? "check" : "run");
  }, { capture: true });
}

async function show() {
  const url = location.pathname.match(/^\/exercises(\/.+)/)?.[1];
  if (url) return showLesson(url);
  main.innerHTML = (await request("GET", "")).html;
}

// The back button can bring a page back from memory, with the progress that it had then.
addEventListener("pageshow", (event) => event.persisted && location.reload());
show().catch((error) => {
  main.replaceChildren(element("div", { className: "failure" },
    element("h1", {}, "This page cannot be shown"),
    element("pre", { className: "warning", role: "alert" }, error.message ?? "The editor did not load."),
    element("p", {}, "Reload when that is put right, or go to ", element("a", { href: "/" }, "all exercises"), "."),
  ));
});
