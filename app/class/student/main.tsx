// What a class adds to the course's pages.

import { createRoot } from "react-dom/client";
import type { Person } from "../../../sandbox/lesson/class";
import type { Work } from "../../work/work";
import { signIn } from "./door";
import { Menu } from "./menu";
import { Sync } from "./sync";

let present: { student: Person; work: Work; sync: Sync } | undefined;

globalThis.warrenClass = {
  signIn,

  async follow(student, work) {
    present = { student, work, sync: new Sync(student.id, work.storage) };
    await work.storage.load();
    await present.sync.start();
  },

  showMenu(element) {
    const place = element!.appendChild(document.createElement("div"));
    const root = createRoot(place);
    root.render(<Menu {...present!} />);
    return () => {
      root.unmount();
      place.remove();
    };
  },

  tellNotes(lesson, notes) {
    present?.sync.tell({
      lesson,
      notes: notes.slice(0, 20).map(({ id, title }) => ({ id, title: title.slice(0, 200) })),
    });
  },
};
