import { generateKeyPair } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { CLAIM, ROLE, startPlatform } from "./platform";
import { openRoom } from "./room";

const TEACHER = { sub: "1", [`${CLAIM}roles`]: [`${ROLE}membership#Instructor`] };
const LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/";

const fieldIn = (page: string, name: string) => new RegExp(`name="${name}" value="([^"]+)"`).exec(page)![1]!;

async function connect() {
  const parts = await openRoom();
  const { visitor, teach } = parts;
  const platform = await startPlatform(() => visitor().json("GET", "/class/lti/keys"));
  onTestFinished(platform.close);
  await teach("POST", "/lti/platforms", platform.registration);

  // Each step is a visitor of its own, so no cookie passes between them.
  const post = (step: string, form: Record<string, string>, who = visitor()) =>
    who.ask("POST", `/class/lti/${step}`, new URLSearchParams(form));
  async function launchForm(changes: object = {}, key?: CryptoKey) {
    const login = await post("login", { iss: platform.origin, login_hint: "7", lti_message_hint: "3" });
    const { searchParams: asked } = new URL(login.headers.get("Location")!);
    const fixed = { scope: "openid", response_type: "id_token", response_mode: "form_post", prompt: "none" };
    expect(Object.fromEntries(asked)).toMatchObject({
      ...fixed,
      client_id: "tool",
      login_hint: "7",
      lti_message_hint: "3",
    });
    return { state: asked.get("state")!, id_token: await platform.idToken(asked.get("nonce")!, changes, key) };
  }
  const launch = async (changes?: object, key?: CryptoKey) => post("launch", await launchForm(changes, key));
  async function enter(changes?: object) {
    const who = visitor();
    const ticket = fieldIn(await (await launch(changes)).text(), "ticket");
    const place = (await post("enter", { ticket }, who)).headers.get("Location");
    expect((await post("enter", { ticket })).status).toBe(401);
    return { who, place };
  }

  expect((await launch(TEACHER)).status).toBe(403);
  await teach("PUT", `/lti/courses/${(await teach("GET", "/lti")).courses[0].id}`, true);
  return { ...parts, platform, post, launchForm, launch, enter };
}

test("a launch signs in by the role within the course", async () => {
  const { enter, launch, join } = await connect();
  const namesake = await join("Ana Ruiz");
  const { who: ana, place } = await enter();
  expect(place).toBe("/lessons/greet/");
  const { id } = await ana.json("GET", "/class/student/me");
  expect(id).not.toBe(namesake.id);
  expect((await (await enter()).who.json("GET", "/class/student/me")).id).toBe(id);
  await expect(ana.json("GET", "/class/instructor/board")).rejects.toThrow("401");
  expect(await (await launch()).text()).toContain("Continue as Ana &lt;Ruiz&gt;");
  expect((await (await enter(TEACHER)).who.json("GET", "/class/instructor/board")).rows).toHaveLength(2);
  expect((await launch({ [`${CLAIM}roles`]: [`${ROLE}membership#Mentor`] })).status).toBe(403);
  expect((await launch({ ...TEACHER, [`${CLAIM}context`]: { id: "another" } })).status).toBe(403);
});

test("a replayed, expired or wrongly signed launch is refused", async () => {
  const { post, launch, launchForm } = await connect();
  const form = await launchForm();
  expect((await post("launch", form)).status).toBe(200);
  expect((await post("launch", form)).status).toBe(401);
  expect((await post("launch", { ...(await launchForm()), id_token: form.id_token })).status).toBe(401);
  expect((await launch({}, (await generateKeyPair("RS256")).privateKey)).status).toBe(401);
  for (const changes of [
    { exp: Date.now() / 1000 - 120 },
    { aud: "other" },
    { aud: ["tool", "other"] },
    { iss: "other" },
  ]) {
    expect((await launch(changes)).status).toBe(401);
  }
});

test("an instructor links to a lesson", async () => {
  const { launch, platform } = await connect();
  const linking = {
    [`${CLAIM}message_type`]: "LtiDeepLinkingRequest",
    [`${LINKING}deep_linking_settings`]: { deep_link_return_url: `${platform.origin}/return`, data: "kept" },
  };
  expect((await launch(linking)).status).toBe(403);
  const page = await (await launch({ ...TEACHER, ...linking })).text();
  expect(await platform.verify(fieldIn(page, "JWT"), platform.origin)).toMatchObject({
    [`${LINKING}data`]: "kept",
    [`${LINKING}content_items`]: [
      { type: "ltiResourceLink", custom: { lesson: "greet" }, lineItem: { scoreMaximum: 3 } },
    ],
  });
});

test("a mark goes back once it is released, is tried again, and follows an override", async () => {
  const { enter, room, teach, grade, platform } = await connect();
  const { who: ana } = await enter();
  ana.id = (await ana.json("GET", "/class/student/me")).id;
  await ana.handIn("greet", { "send.js": "" });
  grade();
  await room.markSender.send();
  expect(platform.scores).toEqual([]);

  platform.isDown = true;
  await teach("PATCH", "/lessons/greet/rules", { released: true });
  await room.markSender.send();
  expect((await teach("GET", "/lti")).failures).toMatchObject([
    { error: expect.stringContaining("Down for the night") },
  ]);
  expect((await teach("GET", "/board")).problems).toHaveLength(1);
  platform.isDown = false;
  await teach("POST", "/lti/retry");
  await room.markSender.send();
  await teach("PUT", `/lessons/greet/overrides/${ana.id}`, { score: 1, reason: "Copied" });
  await room.markSender.send();
  const score = { userId: "7", scoreMaximum: 3, gradingProgress: "FullyGraded", activityProgress: "Completed" };
  expect(platform.scores).toMatchObject([3, 1].map((scoreGiven) => ({ ...score, scoreGiven })));
  expect((await teach("GET", "/lti")).failures).toEqual([]);
});
