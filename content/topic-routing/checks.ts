import { check, type Lab, type LabBroker } from "warren-lab/checks";

const EXCHANGE = "events";
const [USER, PASSWORD, VHOST] = ["pipeline", "reel42", "/studio/events"];

async function openTheStudio(lab: Lab): Promise<void> {
  await lab.shell(`rabbitmqctl add_vhost ${VHOST}`);
  await lab.shell(`rabbitmqctl add_user ${USER} ${PASSWORD}`);
  await lab.shell(`rabbitmqctl set_permissions -p ${VHOST} ${USER} ".*" ".*" ".*"`);
}

/** Gives whichever virtual host the program used, so that right bindings earn their marks in either. */
async function makeQueues(lab: Lab, ...sites: string[]): Promise<LabBroker> {
  await openTheStudio(lab);
  const program = await lab.run("make_queues", ...sites);
  return lab.broker.vhost(lab.events("connection.opened", program)[0]?.vhost ?? VHOST);
}

function expectRouting(lab: Lab, broker: LabBroker, queue: string, keys: Record<string, boolean>, hint: string): void {
  const { durable } = lab.expectQueue(queue, broker).toExist("make_queues declares it, with just that name.");
  lab.require(durable, { happened: `Queue ${queue} is not durable.`, expected: "a durable queue." });
  lab.expectQueue(queue, broker).toKeepEverything("The queue gets every such event, and keeps it until it is read.");
  const patterns = broker.bindings().filter(({ exchange, to }) => exchange === EXCHANGE && to === queue);
  const bound = patterns.map(({ key }) => `"${key}"`).join(" and ") || "nothing";
  for (const [key, wanted] of Object.entries(keys)) {
    lab.require(broker.publish(EXCHANGE, key, "{}").queues.includes(queue) === wanted, {
      happened: `The key ${key} ${wanted ? "did not reach" : "reached"} ${queue}, which is bound with ${bound}.`,
      expected: wanted ? "a pattern that matches this key." : "no pattern that matches this key.",
      hint,
    });
  }
}

check("builds-the-key", { title: "announce builds the routing key", points: 3 }, async (lab) => {
  await openTheStudio(lab);
  const [site, project, thing] = [lab.word(), lab.word(), lab.word()];
  const cases = [
    { args: [site, "Studio_Asset_Change", project], key: `${site}.${project}.asset.change` },
    { args: [site, `Studio_X${thing}_New`], key: `${site}.global.x${thing}.new` },
    { args: [site, "Studio_Shot_Version_Publish", project], key: `${site}.${project}.shot.version.publish` },
    { args: [site, "Studio_Audit", "global"], key: `${site}.global.audit` },
    { args: [site, "Studio_Visit_Studio_Tour", project], key: `${site}.${project}.visit.studio.tour` },
  ];
  for (const { args, key } of cases) {
    const sent = lab.published(await lab.run("announce", ...args)).filter(({ exchange }) => exchange === EXCHANGE);
    lab.require(sent.length === 1 && sent[0]!.routingKey === key, {
      happened: `announce ${args.join(" ")} published ${sent.map(({ routingKey }) => `the key "${routingKey}"`).join(" and ") || `nothing to ${EXCHANGE}`}.`,
      expected: `one message with the key "${key}".`,
      hint: "The site, the project or global, and then every word of the event but the first, in small letters.",
      source: sent[0]?.source,
    });
  }
  const { properties } = lab.published().at(-1)!;
  await lab.part(1, () => {
    lab.require(properties.expiration === undefined, {
      happened: "The event has an expiration.",
      expected: "it to wait in each queue until it is read.",
    });
  });
});

check("asset-changes", { title: "asset_changes gets every key that ends in asset.change", points: 2 }, async (lab) => {
  const [site, project] = [lab.word(), lab.word()];
  const keys = {
    [`${site}.${project}.asset.change`]: true,
    [`${site}.global.asset.change`]: true,
    [`${site}.${project}.library.asset.change`]: true,
    [`${site}.${project}.asset.new`]: false,
    [`${site}.${project}.shot.change`]: false,
    [`${site}.${project}.asset.change.undo`]: false,
  };
  expectRouting(lab, await makeQueues(lab, "prod"), "asset_changes", keys, "* is exactly one word, and # any number.");
});

check("one-project", { title: "project_abc gets every event of project abc", points: 1 }, async (lab) => {
  const site = lab.word();
  const keys = {
    [`${site}.abc.${lab.word()}.change`]: true,
    [`${site}.abc.shot.version.publish`]: true,
    [`${site}.abcd.asset.change`]: false,
    [`${site}.abc.${lab.word()}`]: true,
    [`${site}.global.user.new`]: false,
    [`abc.${lab.word()}.asset.change`]: false,
    [`${site}.${lab.word()}.abc.change`]: false,
  };
  const hint = "The project is the second word, and any number of words follow it.";
  expectRouting(lab, await makeQueues(lab, "prod"), "project_abc", keys, hint);
});

check("a-queue-per-site", { title: "Each site's queue gets that site's events", points: 2 }, async (lab) => {
  const sites = lab.words(3);
  const broker = await makeQueues(lab, ...sites);
  for (const [index, site] of sites.entries()) {
    const other = sites.at(index - 1)!;
    const keys = {
      [`${site}.${lab.word()}.asset.change`]: true,
      [`${site}.global.shot.version.publish`]: true,
      [`${site}.global.${lab.word()}`]: true,
      [`${other}.abc.asset.change`]: false,
      [`${other}.${site}.asset.change`]: false,
    };
    const hint = "The site is the first word. A project elsewhere may happen to have the same name.";
    expectRouting(lab, broker, `site_${site}`, keys, hint);
  }
});

check("studio-vhost", { title: "The programs meet in the studio's virtual host", points: 2 }, async (lab) => {
  await openTheStudio(lab);
  const site = lab.word();
  const launcher = lab.with({ mayFail: true });
  const listener = await launcher.start("listen", "#");
  const programs = [
    listener,
    await launcher.run("make_queues", site),
    await launcher.run("announce", site, "Studio_Asset_Change"),
  ];
  for (const program of programs) {
    const [opened] = lab.events("connection.opened", program);
    const [refused] = lab.events("connection.refused", program);
    lab.require(opened?.user === USER && opened.vhost === VHOST, {
      happened: opened
        ? `${program.name} logged in as ${opened.user}, to the virtual host ${opened.vhost}.`
        : `${program.name} could not connect. ${refused?.error?.text ?? ""}`,
      expected: `${USER}, in ${VHOST}.`,
      hint: "In the URI, one plain slash follows the port. Each slash of the name itself, the first too, is %2F.",
    });
  }
  await lab.expect(listener).toPrint(site, "listen prints each event that matches its patterns.");
});
