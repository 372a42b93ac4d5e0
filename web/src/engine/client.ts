// The page's side of the workers.

import { type Remote, wrap } from "comlink";

import type { FullJobs } from "./full.worker";
import type { Jobs } from "./jobs";
import type { Session } from "./session";

/** The game. A crash replaces it, so hold on to the binding and never to its value. */
export let session: Remote<Session>;
let worker: Worker | undefined;

function startWorker(name: "session" | "jobs"): Worker {
  return new Worker(new URL("worker.ts", import.meta.url), { type: "module", name });
}

function startFullWorker(): Worker {
  return new Worker(new URL("full.worker.ts", import.meta.url), { type: "module" });
}

/** Starts a worker for the game, in place of any that there was. */
export function connect(onCrash: () => void): void {
  worker?.terminate();
  worker = startWorker("session");
  worker.addEventListener("error", onCrash, { once: true });
  session = wrap(worker);
}

/** Runs a job in a worker of its own. If `signal` aborts it, it rejects with the reason. */
export function runJob<Result>(signal: AbortSignal, job: (jobs: Remote<Jobs>) => Promise<Result>) {
  return runIn(startWorker("jobs"), signal, job);
}

/** As `runJob`, for the jobs that the game's own module lacks. */
export function runFullJob<Result>(
  signal: AbortSignal,
  job: (jobs: Remote<FullJobs>) => Promise<Result>,
) {
  return runIn(startFullWorker(), signal, job);
}

let catalogue: { worker: Worker; jobs: Remote<FullJobs>; failure: Promise<never> } | undefined;

/** Runs a short job in a worker that is kept for the next, unless the job fails. */
export async function askCatalogue<Result>(job: (jobs: Remote<FullJobs>) => Promise<Result>) {
  if (!catalogue) {
    const worker = startFullWorker();
    catalogue = { worker, jobs: wrap(worker), failure: failureOf(worker) };
  }
  const { worker, jobs, failure } = catalogue;
  try {
    return await Promise.race([job(jobs), failure]);
  } catch (error) {
    worker.terminate();
    catalogue = undefined;
    throw error;
  }
}

async function runIn<Api, Result>(
  worker: Worker,
  signal: AbortSignal,
  job: (jobs: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason as Error));
  });
  try {
    signal.throwIfAborted();
    return await Promise.race([job(wrap(worker)), aborted, failureOf(worker)]);
  } finally {
    worker.terminate();
  }
}

function failureOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("the engine could not be started")));
  });
}
