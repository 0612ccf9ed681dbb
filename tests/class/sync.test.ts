import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Sync } from "../../app/class/student/sync";
import { Saves } from "../../cli/class/saves";
import { mergeChanges, written } from "../../sandbox/lesson/work/merge";
import type { Entry, SavedWork } from "../../sandbox/lesson/work/saved";
import { SEED } from "../support/seeds";
import { openRoom } from "./room";

function device(student: string, name: string) {
  const saved = new Map<string, Entry>();
  const merge = (theirs: SavedWork) => mergeChanges(saved, theirs).forEach((entry, key) => saved.set(key, entry));
  return {
    saved,
    sync: new Sync(student, { saved, merge, subscribe: () => () => {} }),
    type: (key: string, content: string, at: number) => saved.set(key, written(saved.get(key), { content }, name, at)),
  };
}

test("devices and the server end up the same, through lost requests, lost answers and an emptied database", async () => {
  const { room, join } = await openRoom();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const actions = fc.constantFrom("type", "type", "sync", "sync", "lose request", "lose answer", "restore");
  const steps = fc.array(fc.tuple(actions, fc.nat(1), fc.nat(1)), { minLength: 10, maxLength: 25 });
  let students = 0;

  const property = fc.asyncProperty(steps, async (script) => {
    const student = await join(`Student ${students++}`);
    const devices = [device(student.id, "laptop"), device(student.id, "phone")];
    let fault = "";
    vi.stubGlobal("fetch", async (address: string, { body }: { body: string }) => {
      const response = fault !== "lose request" && (await student.ask("POST", address, JSON.parse(body)));
      if (fault.startsWith("lose")) throw new TypeError("Failed to fetch");
      return response;
    });
    let lastTyped = "";
    for (const [index, [action, which, file]] of script.entries()) {
      fault = action;
      if (action === "type")
        devices[which]!.type(`file/greet/javascript/${file}.js`, (lastTyped = `text ${index}.`), index + 1);
      else if (action === "restore") {
        room.store.run("DELETE FROM entries WHERE student = ?", student.id);
        Object.assign(room, { saves: new Saves(room.store) });
      } else await devices[which]!.sync.now();
    }
    fault = "";
    for (let round = 0; round < 5; round++) for (const { sync } of devices) await sync.now();
    for (const { saved, sync } of devices) {
      expect(saved).toEqual(room.saves.of(student.id));
      expect(sync.status.getState().state).toBe("saved");
    }
    expect(JSON.stringify([...room.saves.of(student.id)])).toContain(lastTyped);
  });
  await fc.assert(property, { seed: SEED, numRuns: 25 });
});
