// Keeps the editor and the student's file the same, without ever dropping text from either.
//
// A save names the text that it was edited from, and the server refuses it if the file has moved
// on. Until a save is confirmed, the draft is also in the browser's storage, for a reload.

import { request } from "./api.js";

const PAUSE = 300;
const POLL = 2000;

export function keepSaved(editor, url, lesson, show) {
  // Each tab has its own draft, and takes over one that an earlier tab left unsaved.
  const prefix = `draft:${lesson.path}:`;
  const key = prefix + crypto.randomUUID();
  const left = Object.keys(localStorage).find((name) => name.startsWith(prefix));
  const draft = left && JSON.parse(localStorage.getItem(left));
  let base = draft?.base ?? lesson.source ?? lesson.starter;
  let conflict = false;
  let timer;
  let last = Promise.resolve();

  const dirty = () => editor.getValue() !== base;
  const inTurn = (step) => (last = last.catch(() => {}).then(step));

  function remember() {
    if (dirty()) localStorage.setItem(key, JSON.stringify({ source: editor.getValue(), base }));
    else localStorage.removeItem(key);
  }

  function replace(text) {
    const cursor = editor.getCursorPosition();
    editor.setValue(text, -1);
    editor.moveCursorToPosition(cursor);
  }

  async function push() {
    const source = editor.getValue();
    await request("PUT", `${url}/work`, { source, base });
    base = source;
    remember();
  }

  async function pull() {
    const { source } = await request("GET", `${url}/work`);
    if (source === null || source === base || dirty()) return;
    base = source;
    replace(source);
  }

  const sync = () => inTurn(async () => {
    if (conflict) return null;
    try {
      if (!dirty()) await pull();
      if (dirty()) await push();
      show({ state: dirty() ? "Saving…" : "Saved" });
      return base;
    } catch (error) {
      conflict = error.status === 409;
      show({ state: dirty() ? "Not saved" : "", conflict, problem: conflict ? "" : error.message });
      return null;
    }
  });

  // Put other text in place, after the server has made a copy of what it displaces.
  const swap = (choose) => inTurn(async () => {
    const saved = (await request("GET", `${url}/work`)).source ?? lesson.starter;
    const page = editor.getValue();
    const kept = choose({ page, saved });
    const copies = [];
    for (const source of new Set([page, saved])) {
      if (source === kept || source === lesson.starter) continue;
      copies.push((await request("POST", `${url}/set-aside`, { source })).file);
    }
    [base, conflict] = [saved, false];
    if (kept !== page) replace(kept);
    sync();
    return copies;
  });

  editor.session.setValue(draft?.source ?? base);
  if (left) localStorage.removeItem(left);
  remember();
  editor.on("change", () => {
    clearTimeout(timer);
    timer = setTimeout(sync, PAUSE);
    // Replacing the text is a removal and then an insertion, so wait until both are done.
    queueMicrotask(() => {
      if (dirty() && !conflict) show({ state: "Saving…" });
      remember();
    });
  });
  setInterval(() => document.hidden || sync(), POLL);
  addEventListener("focus", sync);
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", sync);
  if (draft) sync();

  return {
    // Gives the text that is now in the file, or null after showing why it could not be saved.
    save: sync,
    keepPage: () => swap(({ page }) => page),
    keepFile: () => swap(({ saved }) => saved),
    startAgain: () => swap(() => lesson.starter),
  };
}
