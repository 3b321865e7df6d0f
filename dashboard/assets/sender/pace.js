// How good and how many the pictures may be, judged by how long they take to arrive.

// Quality goes first: a slapped card is in view for only two frames. The size never changes, since cards need it.
export const LEVELS = [
  ...[0.8, 0.7, 0.6, 0.5, 0.4, 0.3].map((quality) => ({ quality, rate: 15 })),
  ...[12, 10, 7.5, 5, 3].map((rate) => ({ quality: 0.3, rate })),
];
const SLOW_FOR_QUALITY_MS = 130;
const SLOW_FOR_RATE_MS = 300;
const SETTLING_MS = 400;
const SHORTEST_CALM_MS = 2000;
const LONGEST_CALM_MS = 16000;

/** How long a journey may take at this level, before the next one down is used. */
const patience = (place) => (LEVELS[place + 1]?.rate === LEVELS[0].rate ? SLOW_FOR_QUALITY_MS : SLOW_FOR_RATE_MS);

export class Pace {
  #place = 1;
  #journey = 0;
  #changed = 0;
  #calmSince = 0;
  #calmNeeded = SHORTEST_CALM_MS;
  #raised = false;

  get level() {
    return LEVELS[this.#place];
  }

  get lowersRate() {
    return this.level.rate < LEVELS[0].rate;
  }

  /** Takes the milliseconds that one request took, and the time at which it ended. */
  note(journey, now) {
    // Capped, so that one hitch does not count as a slow network.
    this.#journey += (Math.min(journey, 2 * patience(this.#place)) - this.#journey) / 3;
    if (this.#place === 0 || this.#journey > patience(this.#place - 1) / 2) this.#calmSince = now;
    if (now - this.#changed < SETTLING_MS) return;
    if (this.#journey > patience(this.#place) && this.#place < LEVELS.length - 1) {
      // A step up that did not hold is tried less often.
      if (this.#raised) this.#calmNeeded = Math.min(2 * this.#calmNeeded, LONGEST_CALM_MS);
      this.#move(1, now);
    } else if (now - this.#calmSince > this.#calmNeeded) {
      if (this.#raised) this.#calmNeeded = SHORTEST_CALM_MS;
      this.#move(-1, now);
    }
  }

  #move(step, now) {
    this.#place += step;
    this.#raised = step < 0;
    this.#changed = this.#calmSince = now;
  }
}
