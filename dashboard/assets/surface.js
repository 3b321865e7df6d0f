// Shows the HTML that dashboard/surface.py sends. Streamlit calls `update` after each of its runs.

import { playCues, showMute } from "./cues.js";
import { patch } from "./patch.js";
import { acknowledge, listenForTaps } from "./taps.js";

const STYLES = ["base", "cards", "board", "pages", "dialogs"];
const OUT_OF_TOUCH_MS = 15000;

await Promise.all(
  STYLES.map((name) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/assets/${name}.css` });
    return new Promise((loaded) => {
      link.onload = link.onerror = loaded;
      document.head.append(link);
    });
  }),
);

// Outside Streamlit's own tree, which it may rebuild at any time.
const root = Object.assign(document.createElement("div"), { id: "pisti" });
document.body.append(root);
listenForTaps(root);

let shownHtml, lastSent, watchdog;

// A closed connection shows at once; one that has merely gone quiet is left to the watchdog.
const loseTouch = () => root.classList.add("out-of-touch");
const streamlit = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => streamlit.dataset.testConnectionState === "CONNECTED" || loseTouch()).observe(
  streamlit ?? root,
  { attributeFilter: ["data-test-connection-state"] },
);

export function update({ data, setStateValue }) {
  acknowledge(data.handled, setStateValue);
  if (data.sent === lastSent) return;
  lastSent = data.sent;
  clearTimeout(watchdog);
  root.classList.remove("out-of-touch");
  watchdog = setTimeout(loseTouch, OUT_OF_TOUCH_MS);
  if (data.html === shownHtml) return;

  const [page, dialog] = [root.querySelector("main"), root.querySelector(".dialog")];
  const template = document.createElement("template");
  template.innerHTML = shownHtml = data.html;
  patch(root, template.content);
  if (page !== root.querySelector("main")) root.querySelector(".app").scrollTo(0, 0);
  if (dialog !== root.querySelector(".dialog")) root.querySelector(".dialog")?.focus();
  showMute();
  playCues(root);
}
