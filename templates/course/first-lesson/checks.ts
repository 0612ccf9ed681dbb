import { check } from "warren-lab/checks";

// Each check starts on a fresh machine, and serves both languages.
check("greeting-arrives", { title: "The greeting waits in the queue", points: 2 }, async (lab) => {
  const name = lab.word();
  await lab.run("greet", name);
  lab.expectQueue("greetings").toHold([`Hello, ${name}`], "Is the queue declared before the greeting is published?");
  lab.expectQueue("greetings").toKeepEverything("A greeting waits until somebody reads it.");
});
