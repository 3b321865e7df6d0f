// The camera stands still, so most of each picture is as it was. This makes a JPEG of only the tiles that are not.
// A patterned tablecloth would otherwise need over 20 Mbit/s. vision/sources/tiles.py puts the picture together.

// A multiple of JPEG's 16-pixel blocks, so that no block spans two tiles.
const TILE = 80;
const SAMPLE = 8;
const SAMPLES_A_TILE = TILE / SAMPLE;
const LEAST_CHANGE = 10;
const MARGIN_SAMPLES = 2;
// A card comes to rest, and into focus, by changes too fine to notice here. So a tile is sent for a while longer.
const EVERY_FRAME_MS = 500;
const OFTEN_MS = 3000;
// Every tile is sent at least once in so many frames.
const OFTEN = 4;
const SELDOM = 45;

const newContext = () => document.createElement("canvas").getContext("2d", { alpha: false, willReadFrequently: true });

function resize({ canvas }, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class TileEncoder {
  #picture = newContext();
  #overview = newContext();
  #packed = newContext();
  #columns = 0;
  #rows = 0;
  #frames = 0;
  #samples = new Uint8Array();
  // The samples that the computer's picture has, or null if it may have none.
  #sent = null;
  #changedAt = [];

  /** Has the next picture sent whole. */
  restart() {
    this.#sent = null;
  }

  /** Takes the video's frame, and says whether it differs at all from the last one. */
  grab(video, width, height) {
    const { canvas } = this.#picture;
    if (canvas.width !== width || canvas.height !== height) this.restart();
    [this.#columns, this.#rows] = [Math.ceil(width / TILE), Math.ceil(height / TILE)];
    resize(this.#picture, width, height);
    this.#picture.drawImage(video, 0, 0, width, height);

    const [across, down] = [this.#columns * SAMPLES_A_TILE, this.#rows * SAMPLES_A_TILE];
    resize(this.#overview, across, down);
    // Averaged, so that a sensor's noise does not count as change.
    this.#overview.imageSmoothingQuality = "medium";
    this.#overview.drawImage(canvas, 0, 0, width / SAMPLE, height / SAMPLE);
    const [before, { data }] = [this.#samples, this.#overview.getImageData(0, 0, across, down)];
    this.#samples = data;
    return data.some((value, place) => value !== before[place]);
  }

  /** `tiles` has a 1 or a 0 for each tile, row by row, and is empty for a whole picture. */
  encode(time, quality) {
    if (!this.#sent) {
      this.#sent = this.#samples.slice();
      this.#changedAt = Array(this.#columns * this.#rows).fill(-Infinity);
      return { jpeg: jpegOf(this.#picture, quality), tiles: "" };
    }
    this.#noteChanges(time);
    this.#frames++;
    const due = this.#changedAt.map((changedAt, tile) => {
      const every = time - changedAt < EVERY_FRAME_MS ? 1 : time - changedAt < OFTEN_MS ? OFTEN : SELDOM;
      return (tile + this.#frames) % Math.min(every, this.#changedAt.length) === 0;
    });
    this.#pack(due.flatMap((wanted, tile) => (wanted ? [tile] : [])));
    return { jpeg: jpegOf(this.#packed, quality), tiles: due.map(Number).join("") };
  }

  #noteChanges(time) {
    const [now, sent, across] = [this.#samples, this.#sent, this.#columns * SAMPLES_A_TILE];
    const tileAt = (sample, count) => Math.max(0, Math.min(count - 1, Math.floor(sample / SAMPLES_A_TILE)));
    for (let place = 0; place < now.length; place += 4) {
      const red = Math.abs(now[place] - sent[place]);
      const green = Math.abs(now[place + 1] - sent[place + 1]);
      const blue = Math.abs(now[place + 2] - sent[place + 2]);
      if (red + 2 * green + blue < 4 * LEAST_CHANGE) continue;
      const [x, y] = [(place / 4) % across, Math.floor(place / 4 / across)];
      for (const row of [tileAt(y - MARGIN_SAMPLES, this.#rows), tileAt(y + MARGIN_SAMPLES, this.#rows)]) {
        this.#changedAt[row * this.#columns + tileAt(x - MARGIN_SAMPLES, this.#columns)] = time;
        this.#changedAt[row * this.#columns + tileAt(x + MARGIN_SAMPLES, this.#columns)] = time;
      }
    }
  }

  // Side by side, in rows as long as the picture's own.
  #pack(tiles) {
    const columns = this.#columns;
    const corner = (tile, side) => [(tile % columns) * side, Math.floor(tile / columns) * side];
    resize(this.#packed, Math.min(tiles.length, columns) * TILE, Math.ceil(tiles.length / columns) * TILE);
    this.#packed.fillRect(0, 0, this.#packed.canvas.width, this.#packed.canvas.height);
    tiles.forEach((tile, place) => {
      this.#packed.drawImage(this.#picture.canvas, ...corner(tile, TILE), TILE, TILE, ...corner(place, TILE), TILE, TILE);
      const [x, y] = corner(tile, SAMPLES_A_TILE);
      for (let row = y; row < y + SAMPLES_A_TILE; row++) {
        const start = 4 * (row * columns * SAMPLES_A_TILE + x);
        this.#sent.set(this.#samples.subarray(start, start + 4 * SAMPLES_A_TILE), start);
      }
    });
  }
}

// toBlob would spare the decoding, but Chrome puts it off until the page is idle.
function jpegOf({ canvas }, quality) {
  const address = canvas.toDataURL("image/jpeg", quality);
  const text = atob(address.slice(address.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}
