import { randomUUID } from "node:crypto";
import express from "express";
import { enqueue } from "./broker.js";
import * as jobs from "./jobs.js";

const app = express();
app.use(express.urlencoded());

app.post("/jobs", async (request, response) => {
  const text = request.body?.text;
  if (typeof text !== "string") return response.status(400).json({ error: "Send a text." });
  const id = randomUUID();
  jobs.save(id, { status: "queued" });
  if (!(await enqueue({ id, text }))) return response.status(503).json({ error: "Try again later." });
  response.status(202).json({ id });
});

app.get("/jobs/:id", (request, response) => {
  const job = jobs.load(request.params.id);
  if (!job) return response.status(404).json({ error: "There is no such job." });
  response.json(job);
});

app.listen(process.env.PORT ?? 8000, () => console.log("Running"));
