import type { LessonScenario } from "../lesson-scenario";

/** Not the lesson's 8000, where a contributor may well have a server. */
const PORT = 18_438;
const JOBS = `127.0.0.1:${PORT}/jobs`;
const STATUS = `curl -s ${JOBS}/$(cut -d '"' -f 4 answer.json)`;

// The two programs run without Docker, so this says nothing of the compose file.
export const scenario: LessonScenario = {
  steps: [
    { command: `AMQP_URL=amqp://localhost PORT=${PORT} RUN api`, readyWhen: "Running" },
    `curl -s -d text=hello ${JOBS} > answer.json; ${STATUS}; curl -s -w '%{http_code}' ${JOBS}/none`,
    { command: "AMQP_URL=amqp://localhost RUN worker", readyWhen: "Waiting" },
    `until ${STATUS} | grep done; do sleep 1; done`,
  ],
  packages: { python: ["flask==3.1.3"], javascript: ["amqplib@2.4.4", "express@5.3.0"] },
};
