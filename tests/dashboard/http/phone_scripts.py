"""Scripts that make Chromium act as a phone does, or that drive one module of the camera page."""

# Few frames and a small picture keep these tests cheap. The page notes what it had asked for.
MODEST_CAMERA = """
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = ({ video }) => {
    window.wishes = video;
    return open({ video: { width: 320, height: 180, frameRate: 4 } });
  };
  window.locks = [];
  navigator.wakeLock.request = async () => {
    const lock = { released: false, release: () => (lock.released = true) };
    return locks.push(lock), lock;
  };
"""
# As Chrome lists them, with new ids at each visit. One lens cannot focus, and one will not open.
ANDROID_LENSES = """
  const lenses = ["1, facing front", "10, facing back", "2, facing back", "0, facing back"].map((name) => (
    { kind: "videoinput", label: `camera2 ${name}`, deviceId: `${Math.random()}` }));
  const openModestly = navigator.mediaDevices.getUserMedia;
  let track;
  navigator.mediaDevices.enumerateDevices = async () => lenses;
  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    window.lens = window.focusing = null;
    const wanted = video.deviceId ? lenses.find(({ deviceId }) => deviceId === video.deviceId.exact) : lenses[2];
    if (!wanted) throw new DOMException("", "OverconstrainedError");
    if (wanted === lenses[1] || track?.readyState === "live") throw new DOMException("", "NotReadableError");
    const stream = await openModestly({ video });
    track = Object.assign(stream.getTracks()[0], {
      getSettings: () => wanted,
      getCapabilities: () => ({ focusMode: wanted === lenses[3] ? ["manual", "continuous"] : ["manual"] }),
      applyConstraints: async ({ advanced }) => (window.focusing = advanced[0].focusMode),
    });
    window.lens = wanted.label;
    return stream;
  };
"""
# The camera's own count of frames, rising by `cameraRate` a second.
COUNTED_FRAMES = """
  window.cameraRate = 30;
  let [counted, countedAt] = [0, 0];
  Object.defineProperty(MediaStreamTrack.prototype, "stats", { get() {
    const now = performance.now();
    [counted, countedAt] = [counted + (cameraRate * (now - countedAt)) / 1000, now];
    return { totalFrames: counted };
  } });
"""
NO_FRAME_COUNT = "delete MediaStreamTrack.prototype.stats;"
SLOW_LINK = """async () => {
  const { Pace } = await import("./assets/sender/pace.js");
  Object.defineProperty(Pace.prototype, "skipsMany", { value: true });
}"""
# Whether the rate counts as low after each run of seconds, given the frames in each.
JUDGE_RATES = """async (runs) => {
  const { CameraRate } = await import("./assets/sender/camera_rate.js");
  return runs.map((seconds) => {
    const rate = new CameraRate();
    let frames = 0;
    [0, ...seconds].forEach((more, second) => rate.note((frames += more), 1000 * second));
    return rate.isLow;
  });
}"""
# A camera whose picture is white on the left, and can be turned. The test sets the battery.
PAINTED_CAMERA = """
  const table = Object.assign(document.createElement("canvas"), { width: 320, height: 160 }).getContext("2d");
  window.turn = () => Object.assign(table.canvas, { width: 160, height: 320 });
  setInterval(() => Object.assign(table, { fillStyle: "#fff" }).fillRect(0, 0, 80, 320), 100);
  navigator.mediaDevices.getUserMedia = async ({ video }) => ((window.wishes = video), table.canvas.captureStream());
  navigator.getBattery = async () => (window.battery = { level: 0.5, charging: false });
"""
COUNTED_NOTES = (
    "window.notes = 0; OscillatorNode.prototype.start = () => notes++; OscillatorNode.prototype.stop = () => {};"
)
# What a phone does to a page when it is locked.
LOCK = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
  if (hidden) document.querySelector("video").srcObject.getTracks()[0].stop(), locks.at(-1).release();
}"""
# A minute on each link of so many bytes a second, with pictures of 30 kB at quality 0.3 and 90 kB at 0.8.
SIMULATE = """async (speeds) => {
  const pace = new (await import("./assets/sender/pace.js")).Pace();
  let [now, waiting, request] = [0, [], null];
  return speeds.map((speed) => {
    let [taken, qualities, delay] = [0, 0, 0];
    for (const start = now; now < start + 60000; now++) {
      if (now % 67 === 0 && pace.admits(waiting.map(({ size }) => size), now)) {
        waiting.push({ now, size: 120000 * pace.quality - 6000 });
        [taken, qualities] = [taken + 1, qualities + pace.quality];
      }
      if (request?.ends <= now) {
        pace.note(request.bytes, now - request.began, now);
        if (now > start + 5000) delay = Math.max(delay, now - request.oldest);
        request = null;
      }
      if (!request && waiting.length) {
        const [oldest, bytes] = [waiting[0].now, waiting.splice(0).reduce((sum, { size }) => sum + size, 0)];
        request = { oldest, bytes, began: now, ends: now + 15 + (1000 * bytes) / speed };
      }
    }
    return { quality: qualities / taken, rate: taken / 60, delay, warns: pace.skipsMany };
  });
}"""
# A picture whose sides are no multiple of a tile, before and after a card lands on it; then a faint shadow.
ENCODE = """async () => {
  const encoder = new (await import("./assets/sender/tiles.js")).TileEncoder();
  const table = Object.assign(document.createElement("canvas"), { width: 700, height: 430 }).getContext("2d");
  const paint = (colour, ...box) => Object.assign(table, { fillStyle: colour }).fillRect(...box);
  const take = (time) => {
    encoder.grab(table.canvas, 700, 430);
    const { jpeg, tiles } = encoder.encode(time, 0.8);
    return { jpeg: [...jpeg], tiles };
  };
  paint("#505050", 0, 0, 700, 430);
  const shots = [take(0)];
  paint("#f0f0f0", 600, 290, 100, 140);
  shots.push(take(67));
  paint("#565656", 0, 0, 160, 160);
  for (let frame = 0; frame < 45; frame++) shots.push(take(5000 + 67 * frame));
  return shots;
}"""
