// The user's `.rule` files, each under the name on its @RULE line.
//
// They have a database of their own, since a new store in that of the saves would shut out any tab
// of an earlier release. A saved drawing carries its rule with it, and never depends on these.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { checkRuleFile } from "#game";

import { catchTraps } from "../engine/wasm";

interface Schema extends DBSchema {
  files: { key: string; value: { name: string; text: string } };
}

export class RuleFiles {
  private readonly files = new Map<string, string>();
  private isStored = false;

  get names(): string[] {
    return [...this.files.keys()].sort();
  }

  get texts(): string[] {
    return [...this.files.values()];
  }

  /** Reads those of earlier visits, and stores any that come from now on. */
  async restore(): Promise<void> {
    const stored = await inDatabase((database) => database.getAll("files"));
    for (const { name, text } of stored) this.files.set(name, text);
    this.isStored = true;
  }

  /** Returns the rule's name. A file that does not compile is refused, and so hides no other. */
  async add(text: string): Promise<string> {
    const name = catchTraps(() => checkRuleFile(text));
    this.files.set(name, text);
    // With the storage full it still serves this visit, and the next save gives the warning.
    if (this.isStored)
      await inDatabase((it) => it.put("files", { name, text })).catch(() => undefined);
    return name;
  }

  async forget(name: string): Promise<void> {
    if (this.isStored) await inDatabase((it) => it.delete("files", name));
    this.files.delete(name);
  }
}

/** Connects afresh each time, since Firefox refuses the next write on a connection that met a full disk. */
async function inDatabase<Result>(use: (database: IDBPDatabase<Schema>) => Promise<Result>) {
  const database = await openDB<Schema>("lidka-rules", 1, {
    upgrade: (database) => database.createObjectStore("files", { keyPath: "name" }),
  });
  return use(database).finally(() => database.close());
}
