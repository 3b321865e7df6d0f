// Files from the person's device.

/** In base64. One byte over the limit is enough for the server to refuse it by its size. */
export function readFile(file, limit) {
  return new Promise((done) => {
    const reader = new FileReader();
    reader.onloadend = () => done(reader.result?.split("base64,")[1] ?? "");
    reader.readAsDataURL(file.slice(0, limit + 1));
  });
}

/** Gives the server's ticket for the video, or "" if it could not be stored. */
export function uploadVideo(file, limit, progressSlot) {
  if (file.size > limit) return "";
  const bar = document.createElement("progress");
  bar.dataset.local = "yes";
  progressSlot.append(bar);
  return new Promise((done) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
    request.onloadend = () => {
      bar.remove();
      done(request.status === 200 ? request.responseText : "");
    };
    request.open("PUT", `/videos?name=${encodeURIComponent(file.name)}`);
    request.send(file);
  });
}
