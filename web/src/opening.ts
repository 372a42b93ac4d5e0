// Opening texts, files and links.

import { isInDialog } from "./dom";
import { session } from "./engine/client";
import { messageOf } from "./engine/protocol";
import { attempt, dismiss, note, noteResult, warn } from "./notices";
import { status } from "./status";
import { waitFor } from "./waits";

/** The library's own limit, checked here so that a larger file is never read into memory. */
const LARGEST_FILE_GIBIBYTES = 1;

/** The last pattern that could not be read for lack of its rule file. */
let waiting: { problem: string; retry: () => Promise<void> } | undefined;

export function listenForDrops(): void {
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0 && isInDialog()) return;
    event.preventDefault();
    document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    dismiss();
    if (files.length > 0) attempt(openFiles(files));
    else attempt(open(event.dataTransfer?.getData("text/plain") ?? ""), "Cannot open that");
  });
}

/** Starts again from a text, a link or a file. */
export async function open(source: string | File): Promise<void> {
  const link = typeof source === "string" ? fragmentOf(source) : undefined;
  if (link !== undefined) return follow(link);
  await noteResult(read(session.open(source), () => open(source)));
}

/** Starts again from the fragment of a link. */
export async function follow(link: string): Promise<void> {
  dismiss();
  await noteResult(waitFor(session.follow(link), "Opening"));
}

/** Picks up a text's pattern, to be placed on the board. */
export async function stamp(text: string): Promise<void> {
  if (fragmentOf(text) !== undefined) return open(text);
  const offer = { label: "Open it alone", accept: () => open(text) };
  const pasted = await read(session.pickUp(text), () => stamp(text));
  if (pasted.error) warn(`Cannot add it to this board: ${pasted.error}`, offer);
  else if (pasted.isOpened) note(pasted.notices.join(" "));
  else note(["Choose where it goes.", ...pasted.notices].join(" "), offer);
}

/** Waits for a pattern to be read. If its rule is unknown, `retry` runs once that file comes. */
async function read<Result>(reading: Promise<Result>, retry: () => Promise<void>): Promise<Result> {
  waiting = undefined;
  try {
    return await waitFor(reading, "Opening");
  } catch (error) {
    const problem = messageOf(error);
    if (!problem.includes("unknown rule")) throw error;
    waiting = { problem, retry };
    throw new Error(`${problem}. Open its .rule file, and the pattern will follow.`, {
      cause: error,
    });
  }
}

/** Opens a pattern, and keeps any `.rule` files for it and for later. */
export async function openFiles(files: File[]): Promise<void> {
  const isRule = (file: File) => /\.rule(\.txt)?$/i.test(file.name);
  const rules: string[] = [];
  for (const file of files.filter(isRule)) rules.push(await take(file, session.addRuleFile));
  const [pattern, ...others] = files.filter((file) => !isRule(file));
  if (!pattern) return useRules(rules);
  await take(pattern, open);
  if (others.length > 0) note(`Only the first file, ${pattern.name}, was opened.`);
}

/** Hands a file on, and names it in any error. */
async function take<Result>(file: File, use: (file: File) => Promise<Result>): Promise<Result> {
  try {
    if (file.size > LARGEST_FILE_GIBIBYTES * 2 ** 30) {
      throw new Error(`the size is over the limit of ${LARGEST_FILE_GIBIBYTES} GiB`);
    }
    return await use(file);
  } catch (error) {
    throw new Error(`Cannot open ${file.name}: ${messageOf(error)}`, { cause: error });
  }
}

/** Rule files that come alone open the pattern that waits for them, and change no drawing unasked. */
async function useRules(names: string[]): Promise<void> {
  const [first] = names;
  if (first === undefined) return;
  if (waiting && names.some((name) => waiting?.problem.includes(`"${name}"`)))
    return waiting.retry();
  const accept = () => noteResult(session.setRule(first));
  if (names.length > 1) note(`Kept ${names.length} rules.`);
  else if (status?.population === "0") await accept();
  else note(`Kept the rule ${first}.`, { label: "Use it on this board", accept });
}

/** The fragment of a text that is nothing but a link. */
function fragmentOf(text: string): string | undefined {
  return /^(?:https?:[^\s#]*)?#(\w+=\S*)$/.exec(text.trim())?.[1];
}
