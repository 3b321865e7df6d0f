// Drag a box on the camera's picture to say where the pile is, in shares of the picture.

export function dragZone(picture, press, done) {
  const bounds = picture.getBoundingClientRect();
  const share = (value, start, size) => Math.min(1, Math.max(0, (value - start) / size));
  const point = (event) => [
    share(event.clientX, bounds.left, bounds.width),
    share(event.clientY, bounds.top, bounds.height),
  ];
  const zoneTo = (event) => {
    const [[x0, y0], [x1, y1]] = [point(press), point(event)];
    return { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
  };

  const box = Object.assign(document.createElement("div"), { className: "zone" });
  box.dataset.local = "yes";
  picture.append(box);
  picture.setPointerCapture(press.pointerId);
  picture.onpointermove = (event) => {
    const [left, top, width, height] = Object.values(zoneTo(event)).map((value) => `${100 * value}%`);
    Object.assign(box.style, { left, top, width, height });
  };
  picture.onpointerup = picture.onpointercancel = (event) => {
    picture.onpointermove = picture.onpointerup = picture.onpointercancel = null;
    box.remove();
    if (event.type === "pointerup") done(zoneTo(event));
  };
}
