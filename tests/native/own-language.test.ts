import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { warren } from "../support/site";
import { smallCourse } from "./small-course";

const POSTS = `package main

import (
	"os"

	amqp "github.com/rabbitmq/amqp091-go"
)

func main() {
	connection, err := amqp.Dial(os.Getenv("AMQP_URL"))
	if err != nil {
		panic(err)
	}
	defer connection.Close()
	channel, _ := connection.Channel()
	channel.Publish("", "box", false, false, amqp.Publishing{Body: []byte(os.Args[1])})
}
`;

test("the docs' lines of course.yaml add Go", { timeout: 900_000 }, async () => {
  const [yaml] = /^ownLanguages:[^]*?(?=^```)/m.exec(readFileSync("docs/native.md", "utf8"))!;
  using scratch = smallCourse("go", "main.go", POSTS, yaml).write({ "class/ana/cmd/main.go": POSTS });
  const args = ["grade", "class", "--course", "course", "--native", "--state", "state", "--format", "json"];
  const { stdout } = await warren(args, scratch.dir);
  expect(JSON.parse(stdout).submissions[0]).toMatchObject({
    status: "graded",
    score: 2,
    lessons: [{ language: "go" }],
  });
});
