// How good the pictures may be, and whether there is room for one more, judged by how the last ones travelled.
// Quality goes first: a slapped card is in view for only two frames. The size never changes, since cards need it.

const QUALITIES = [0.8, 0.7, 0.6, 0.5, 0.4, 0.3];
const SLOW_MS = 110;
const QUICK_MS = 60;
const SETTLING_MS = 200;
const CALM_MS = 1500;
// What waits to be sent is kept to what the link carries in this time.
const WAITING_MS = 200;
const MOST_WAITING = 7;
const FRAMES_REMEMBERED = 60;
const NOTICEABLE_SHARE = 0.3;

export class Pace {
  #place = 1;
  #journey = 0;
  #bytes = 0;
  #changed = 0;
  #calmSince = 0;
  #skippedShare = 0;

  get quality() {
    return QUALITIES[this.#place];
  }

  get skipsMany() {
    return this.#skippedShare > NOTICEABLE_SHARE;
  }

  /** Whether to take a frame that is due now, given the sizes of the pictures that are waiting. */
  admits(sizes, now) {
    const waiting = sizes.reduce((sum, size) => sum + size, 0);
    const room = sizes.length < MOST_WAITING && waiting * this.#journey <= WAITING_MS * this.#bytes;
    this.#skippedShare += (!room - this.#skippedShare) / FRAMES_REMEMBERED;
    if (!room) this.#lower(now);
    return room;
  }

  /** Takes a request's size, the milliseconds that it took, and the time at which it ended. */
  note(bytes, journey, now) {
    this.#journey += (journey - this.#journey) / 4;
    this.#bytes += (bytes - this.#bytes) / 4;
    if (this.#journey > SLOW_MS) this.#lower(now);
    if (this.#journey > QUICK_MS) this.#calmSince = now;
    if (now - this.#calmSince > CALM_MS && this.#place > 0) this.#move(-1, now);
  }

  #lower(now) {
    if (now - this.#changed > SETTLING_MS && this.#place < QUALITIES.length - 1) this.#move(1, now);
  }

  #move(step, now) {
    this.#place += step;
    this.#changed = this.#calmSince = now;
  }
}
