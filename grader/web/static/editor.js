// Ace, set up for Python. Its colours are the page's own, so it follows dark mode.

function load(file) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: `/ace/${file}`, onload, onerror }));
  });
}

export async function createEditor(element) {
  await load("ace.js");
  await load("mode-python.js");
  ace.config.set("basePath", "/ace");
  const editor = ace.edit(element, {
    mode: "ace/mode/python",
    newLineMode: "unix",
    useWorker: false,
    minLines: 12,
    maxLines: 26,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Your script",
  });
  editor.renderer.setScrollMargin(6, 6);
  editor.on("change", () => markFaults(editor, []));
  return editor;
}

export function markFaults(editor, faults) {
  const { session } = editor;
  for (const { id, clazz } of Object.values(session.getMarkers())) {
    if (clazz === "faulty") session.removeMarker(id);
  }
  for (const { line } of faults) {
    session.addMarker(new ace.Range(line - 1, 0, line - 1, Infinity), "faulty", "fullLine");
  }
  session.setAnnotations(faults.map(({ line, message }) => ({ row: line - 1, text: message, type: "error" })));
  if (faults.length) editor.renderer.scrollCursorIntoView({ row: faults[0].line - 1, column: 0 }, 0.5);
}
