// Saved work, in the browser's IndexedDB.
//
// A version of a pattern is stored as the two parts of a link, under the hash of its cells. So no
// visit or second tab makes a copy, and nothing is ever overwritten with other cells. A tab only
// points at a version.
//
// Invariant: a version of a drawing is removed only by the user, or by a later save of its own draft
// (see the editor's `SaveQueue`). Once a second draft saves the same cells, neither may remove them.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";

/** A saved pattern, without its cells, which may be megabytes long. */
export interface Version {
  /** The hash of its cells. */
  key: string;
  /** Only a drawing is kept for good. An empty board is kept for a reload, and not listed. */
  kind: "drawing" | "opened" | "empty";
  /** Equal for the versions of one drawing. */
  series: string;
  /** The draft whose next save will replace it. */
  draft?: string;
  /** What the user has called it. */
  name?: string;
  /** What it is called otherwise. */
  title: string;
  /** The part of a link that holds the generation, the view and the speed. */
  place: string;
  /** The generation of `place`, if the pattern has run. */
  ranTo?: string;
  time: number;
  /** The length of its cells' text. */
  size: number;
}

export interface Saved {
  version: Version;
  /** The part of a link that holds the cells and the rule. */
  cells: string;
}

interface Schema extends DBSchema {
  cells: { key: string; value: string };
  versions: {
    key: string;
    value: Version;
    indexes: { draft: string; kind: string; series: string };
  };
  tabs: {
    key: string;
    value: Pick<Version, "key" | "place" | "time">;
    indexes: { time: number };
  };
}

type Transaction = IDBPTransaction<Schema, ("cells" | "versions" | "tabs")[], "readwrite">;

const SCHEMA_VERSION = 1;
/** Patterns that were only opened can be had again, so just the latest are kept. */
const MOST_OPENED = 30;
const MOST_OPENED_SIZE = 64 << 20;
/** Each load of the page is a tab, and takes about a hundred bytes. */
const MOST_TABS = 2000;

let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function connect(): Promise<IDBPDatabase<Schema>> {
  const database = await openDB<Schema>("lidka", SCHEMA_VERSION, {
    upgrade(database) {
      database.createObjectStore("cells");
      database.createObjectStore("tabs").createIndex("time", "time");
      const versions = database.createObjectStore("versions", { keyPath: "key" });
      for (const field of ["draft", "kind", "series"] as const) versions.createIndex(field, field);
    },
    // Makes way for a later release in another tab.
    blocking: () => database.close(),
    terminated: () => (connection = undefined),
  });
  return database;
}

/** Does all of `work` or none of it. After a failure, the next call connects afresh. */
async function transact<Result>(work: (stores: Transaction) => Promise<Result>): Promise<Result> {
  let stores: Transaction | undefined;
  try {
    const database = await (connection ??= connect());
    stores = database.transaction(["cells", "versions", "tabs"], "readwrite");
    return (await Promise.all([work(stores), stores.done]))[0];
  } catch (error) {
    connection = undefined;
    try {
      stores?.abort();
    } catch {
      // It has ended already.
    }
    throw stores?.error ?? error;
  }
}

/** Saves a version, and makes it what a reload of `tab` brings back. */
export function write({ version, cells }: Saved, tab?: string): Promise<void> {
  return transact(async (stores) => {
    const versions = stores.objectStore("versions");
    const { key, place, time, draft } = version;
    const existing = await versions.get(key);
    const sibling = await versions.index("series").get(version.series);
    const replaced = draft && (await versions.index("draft").getKey(draft));

    if (!existing) await stores.objectStore("cells").put(cells, key);
    await versions.put(merged({ ...version, name: sibling?.name ?? version.name }, existing));
    if (tab !== undefined) await stores.objectStore("tabs").put({ key, place, time }, tab);
    if (replaced && replaced !== key) await erase(stores, replaced);
    if (!existing && version.kind !== "drawing") await dropOldest(stores, version.kind);
  });
}

/** The record to store over `existing`: a drawing stays one, and the later place wins. */
function merged(version: Version, existing: Version | undefined): Version {
  const isOwn = !existing || existing.draft === version.draft;
  const draft = isOwn && version.kind === "drawing" ? version.draft : undefined;
  const { place, ranTo, time } = existing && existing.time > version.time ? existing : version;
  return { ...(existing?.kind === "drawing" ? existing : version), draft, place, ranTo, time };
}

async function erase(stores: Transaction, key: string): Promise<void> {
  await stores.objectStore("versions").delete(key);
  await stores.objectStore("cells").delete(key);
}

async function dropOldest(stores: Transaction, kind: "opened" | "empty"): Promise<void> {
  const versions = await stores.objectStore("versions").index("kind").getAll(kind);
  let size = 0;
  for (const [index, version] of versions.sort(newestFirst).slice(1).entries()) {
    size += version.size;
    if (index + 1 >= MOST_OPENED || size > MOST_OPENED_SIZE) await erase(stores, version.key);
  }
}

const newestFirst = (a: Version, b: Version) => b.time - a.time;

async function lookUp(stores: Transaction, key: string): Promise<Saved | undefined> {
  const version = await stores.objectStore("versions").get(key);
  const cells = await stores.objectStore("cells").get(key);
  return version && cells !== undefined ? { version, cells } : undefined;
}

export async function read(key: string): Promise<Saved> {
  const saved = await transact((stores) => lookUp(stores, key));
  if (!saved) throw new Error("another tab has changed or deleted that: open this list again");
  return saved;
}

/** What was last on show in the first of these tabs that has a save, or else in any tab. */
export function readTab(ids: string[]): Promise<Saved | undefined> {
  return transact(async (stores) => {
    const tabs = stores.objectStore("tabs");
    const newest = (await tabs.index("time").getAllKeys()).reverse();
    for (const id of newest.slice(MOST_TABS)) if (!ids.includes(id)) await tabs.delete(id);
    for (const id of [...ids, ...newest]) {
      const tab = await tabs.get(id);
      const saved = tab && (await lookUp(stores, tab.key));
      if (saved) return { ...saved, version: { ...saved.version, place: tab.place } };
    }
  });
}

/** The versions of each saved pattern. Both the patterns and their versions come newest first. */
export async function list(): Promise<[Version, ...Version[]][]> {
  const versions = await transact((stores) => stores.objectStore("versions").getAll());
  const bySeries = new Map<string, [Version, ...Version[]]>();
  for (const version of versions.filter(({ kind }) => kind !== "empty").sort(newestFirst)) {
    const series = bySeries.get(version.series);
    if (series) series.push(version);
    else bySeries.set(version.series, [version]);
  }
  return [...bySeries.values()];
}

/** Names every version of a pattern, which is then kept for good even if it was only opened. */
export function rename(series: string, name: string | undefined): Promise<void> {
  return transact(async (stores) => {
    const versions = stores.objectStore("versions");
    for (const version of await versions.index("series").getAll(series)) {
      await versions.put({ ...version, name, kind: "drawing" });
    }
  });
}

/** Deletes some versions, and returns them for `restore`. */
export function remove(keys: string[]): Promise<Saved[]> {
  return transact(async (stores) => {
    const removed = await Promise.all(keys.map((key) => lookUp(stores, key)));
    for (const key of keys) await erase(stores, key);
    return removed.filter((saved) => saved !== undefined);
  });
}

export async function restore(removed: Saved[]): Promise<void> {
  for (const { version, cells } of removed) {
    await write({ version: { ...version, draft: undefined }, cells });
  }
}

/** A version's title, from the name in its pattern's notes. */
export function titleOf(name: string | undefined, isDrawn: boolean): string {
  if (!isDrawn) return name ?? "Untitled";
  return name === undefined ? "Drawing" : `${name}, edited`;
}
