// Turns what people do into taps for dashboard/screen.py.

import { toggleMute } from "./cues.js";
import { readFile, uploadVideo } from "./files.js";
import { sendTap } from "./post.js";
import { dragZone } from "./zone.js";

let pressed;

export const send = (action, fields = {}) => sendTap({ action, fields });

function onPress(event) {
  // A card may arrive between press and release, and the button then means something else.
  const button = event.target.closest("[data-tap]");
  pressed = { button, action: button?.dataset.tap };
  const picture = event.target.closest("[data-zone]");
  if (picture) dragZone(picture, event, (zone) => send(picture.dataset.zone, zone));
}

function onClick({ target, detail }) {
  const button = target.closest("[data-tap]");
  if (button) send(detail && pressed?.button === button ? pressed.action : button.dataset.tap);
  else if (target.closest("[data-mute]")) toggleMute();
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  send(form.dataset.submit, submitter?.name ? { ...fields, [submitter.name]: submitter.value } : fields);
  if ("clear" in form.dataset) form.reset();
}

async function onChange({ target }) {
  const { read, upload, cookie, limit } = target.dataset;
  if (read || upload) {
    const [file] = target.files;
    if (!file) return;
    const fields = read
      ? { file: await readFile(file, Number(limit)) }
      : { ticket: await uploadVideo(file, Number(limit), document.querySelector(".upload-progress")) };
    target.value = "";
    send(target.dataset.read ?? target.dataset.upload, fields);
    return;
  }
  if (cookie) document.cookie = `${cookie}=${target.value}; max-age=31536000; samesite=lax`;
  const listener = target.closest("[data-change]");
  if (listener) send(listener.dataset.change, { [target.name]: target.value });
}

export function listenForTaps(root) {
  root.addEventListener("pointerdown", onPress);
  root.addEventListener("click", onClick);
  root.addEventListener("submit", onSubmit);
  root.addEventListener("change", onChange);
  root.addEventListener("keydown", (event) => {
    // Streamlit has shortcuts of its own on plain letters.
    event.stopPropagation();
    if (event.key === "Escape") root.querySelector(".dialog .close")?.click();
  });
}
