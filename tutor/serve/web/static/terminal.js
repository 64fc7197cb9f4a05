// The full tutor: textual-serve's client draws it, and this adds fit, touch, paste and buttons.

import { Connection } from "./connection.js";
import { forwardTouches } from "./touch.js";

const SMALLEST = { columns: 80, rows: 24 };
// Roboto Mono's cell, as a share of the font size.
const CELL = { width: 0.6, height: 1.32 };
const FONT_PX = { least: 7, most: document.body.dataset.view === "projector" ? 40 : 17 };
const LEFT_TO_BROWSER = /^(F5|F11|F12|Ctrl\+[v0=+-])$/i;
// The client's own red, green, blue, magenta and cyan are too dark to read on black.
const PALETTE = "\x1b]4;1;#ff7b72;2;#7ee787;4;#79c0ff;5;#e2a8ff;6;#56d4dd\x07";
const screen = document.getElementById("screen");
const textarea = () => screen.querySelector("textarea");
// The client starts itself on load. It must wait for the fonts, since it measures a cell only once.
const startClient = window.onload;
window.onload = null;
let clientSocket;
let fontSize;

const connection = new Connection({
  onAttached() {
    // A full reset, for a clean screen that the tutor then draws again.
    clientSocket.deliver(new TextEncoder().encode(`\x1bc${PALETTE}`).buffer);
    textarea().focus();
  },
  onOutput: (bytes) => clientSocket.deliver(bytes),
});

/** The client opens a websocket that it cannot reopen and that nothing else can write to. It gets this instead. */
class ClientSocket extends EventTarget {
  constructor(url) {
    super();
    clientSocket = this;
    const query = new URLSearchParams(url.split("?")[1]);
    connection.size = { width: Number(query.get("width")), height: Number(query.get("height")) };
  }

  deliver(data) {
    this.dispatchEvent(new MessageEvent("message", { data }));
  }

  send(json) {
    const [kind, details] = JSON.parse(json);
    if (kind === "stdin") connection.type(details);
    if (kind === "resize") connection.resize(details);
  }
}

/** Draw at the largest comfortable size at which the tutor's smallest window fits. */
function fit() {
  const across = Math.floor(screen.clientWidth / SMALLEST.columns) / CELL.width;
  const down = Math.floor(screen.clientHeight / SMALLEST.rows - 1) / CELL.height;
  const size = Math.max(FONT_PX.least, Math.floor(Math.min(across, down, FONT_PX.most)));
  if (size === fontSize) return;
  const isFirst = fontSize === undefined;
  fontSize = size;
  const terminal = Object.assign(document.createElement("div"), { className: "textual-terminal" });
  terminal.dataset.fontSize = size;
  screen.replaceChildren(terminal);
  const NativeWebSocket = WebSocket;
  window.WebSocket = ClientSocket;
  try {
    startClient();
  } finally {
    window.WebSocket = NativeWebSocket;
  }
  // The keypad stands in for a touch keyboard, which would cover half of the tutor.
  if (matchMedia("(pointer: coarse)").matches) textarea().inputMode = "none";
  textarea().focus();
  connection.open(!isFirst);
}

/** A browser that is imitating a tablet reports two pixel densities, and the client would draw by both. */
async function agreeOnPixelDensity() {
  const [entry] = await new Promise((resolve) => new ResizeObserver(resolve).observe(screen));
  const density = entry.devicePixelContentBoxSize?.[0].inlineSize / entry.contentRect.width;
  if (Math.abs(density - devicePixelRatio) > 0.1) window.devicePixelRatio = density;
}

async function paste() {
  const text = await navigator.clipboard.readText().catch(() => prompt("Paste here:"));
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text ?? "");
  textarea().dispatchEvent(Object.defineProperty(new Event("paste"), "clipboardData", { value: clipboardData }));
}

function toggleLetters() {
  textarea().inputMode = textarea().inputMode === "none" ? "text" : "none";
  textarea().blur();
}

for (const bar of document.querySelectorAll("[role=toolbar]")) {
  // A button must not take the focus from the terminal.
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("click", ({ target }) => {
    if (target.dataset.keys) connection.type(JSON.parse(target.dataset.keys));
    if (target.id === "paste") paste();
    if (target.id === "letters") toggleLetters();
    textarea().focus();
  });
}
screen.addEventListener(
  "keydown",
  (event) => LEFT_TO_BROWSER.test((event.ctrlKey ? "Ctrl+" : "") + event.key) && event.stopPropagation(),
  true,
);
// The right button is the tutor's.
screen.addEventListener("contextmenu", (event) => event.preventDefault());
forwardTouches(screen);
if (document.body.dataset.view === "board") document.getElementById("other-view").target = "_blank";

await Promise.allSettled([document.fonts.load('16px "Roboto Mono"', "x⣿"), agreeOnPixelDensity()]);
fit();
let refitting;
addEventListener("resize", () => {
  clearTimeout(refitting);
  refitting = setTimeout(fit, 200);
});
