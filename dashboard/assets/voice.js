// Speaks with the device's own voices. One that works over the network is never used, since it would be sent the names.

const CHOICE = "pisti-voice";
const synthesis = window.speechSynthesis;
const isOn = () => localStorage.getItem(CHOICE) === "yes";
const cues = () => document.querySelector("[data-cues]");
let apologisedFor;

function offlineVoice() {
  // Android writes "tr_TR".
  const fits = (voice) => voice.localService && voice.lang.toLowerCase().split(/[-_]/)[0] === cues().lang;
  const voices = synthesis?.getVoices().filter(fits) ?? [];
  return voices.find((voice) => voice.default) ?? voices[0];
}

/** With no voice for the page's language, `apologise` gets the words that say so, once. */
export function speak(text, apologise) {
  if (!isOn()) return;
  const voice = offlineVoice();
  if (voice) {
    synthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
  } else if (apologise && apologisedFor !== cues().lang) {
    apologisedFor = cues().lang;
    apologise(cues().dataset.cues);
  }
}

export function showVoice() {
  if (!cues()) return;
  const choice = document.querySelector("[data-voice]");
  if (choice) choice.value = isOn() ? "yes" : "no";
  document.querySelector("#pisti").classList.toggle("voiceless", isOn() && !offlineVoice());
}

export function chooseVoice(on, sample) {
  localStorage.setItem(CHOICE, on ? "yes" : "no");
  showVoice();
  if (on) speak(sample);
  else synthesis?.cancel();
}

// Browsers fetch their list of voices only once it is asked for.
synthesis?.getVoices();
synthesis?.addEventListener?.("voiceschanged", showVoice);

// Safari speaks only after the page has spoken once during a touch.
for (const gesture of ["click", "touchend"]) {
  document.addEventListener(gesture, () => cues() && speak(""), { capture: true, once: true });
}
