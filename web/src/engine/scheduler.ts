// Calls the next slice of work when it is due, and lets the page's messages in between slices.

export class Scheduler {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isPosted = false;
  /** A message to oneself lets other messages in first, without the delay that a timer adds. */
  private readonly soon = new MessageChannel();

  constructor(private readonly work: () => void) {
    this.soon.port1.onmessage = () => {
      this.isPosted = false;
      work();
    };
  }

  /** Replaces any earlier plan. Without a time, there is nothing to do. */
  workAfter(milliseconds: number | undefined): void {
    clearTimeout(this.timer);
    if (milliseconds === undefined || this.isPosted) return;
    if (milliseconds > 0) {
      this.timer = setTimeout(this.work, Math.ceil(milliseconds));
    } else {
      this.isPosted = true;
      this.soon.port2.postMessage(null);
    }
  }
}
