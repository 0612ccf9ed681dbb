import { useState, type ReactNode } from "react";
import type { ClassSettings, ClassState, LtiPlatform, LtiState } from "../../../sandbox/lesson/class";
import { Button } from "../../ui/button";
import { useAction } from "../hooks";
import { Failure, Field, Form, LinkField, Outcome } from "../parts";
import parts from "../parts.module.css";
import { call, useApi } from "./api";
import { Card, Table } from "./card";
import styles from "./console.module.css";

const PLATFORM_FIELDS: Record<keyof LtiPlatform, string> = {
  issuer: "Issuer, or platform ID",
  clientId: "Client ID",
  authUrl: "Authentication request URL",
  tokenUrl: "Access token URL",
  keysUrl: "Its public keyset URL",
};

export function Settings({ state, onChange }: { state: ClassState; onChange: () => void }): ReactNode {
  const [instructorLink, setInstructorLink] = useState<string>();
  const action = useAction(onChange);
  const change = (settings: Partial<ClassSettings>): void => action.run(() => call("PATCH", "/class", settings));
  const replaceInstructorLink = async (): Promise<string[]> => {
    setInstructorLink((await call<{ link: string }>("POST", "/new-instructor-link")).link);
    return ["Every other instructor is signed out."];
  };
  return (
    <div className={styles.pair}>
      <Card title="The class">
        <LinkField label="The students' link" link={state.joinLink} />
        <Field
          label="Anybody with this link may join"
          type="checkbox"
          checked={state.joinable}
          onChange={(event) => change({ joinable: event.target.checked })}
        />
        <Field
          label="Each student has a seed of their own (a change grades everything again)"
          type="checkbox"
          checked={state.ownSeeds}
          onChange={(event) => change({ ownSeeds: event.target.checked })}
        />
        <div className={parts.row}>
          <Button
            onClick={() =>
              action.run(() => call("POST", "/new-join-link").then(() => ["Those who have joined stay in."]))
            }
          >
            Replace the students&apos; link
          </Button>
          <Button onClick={() => action.run(replaceInstructorLink)}>Replace the instructor&apos;s link</Button>
        </div>
        {instructorLink && <LinkField label="The instructor's link" link={instructorLink} />}
        <p className={parts.muted}>
          After you edit the course, publish it. Work is kept, and hand-ins whose checks have changed are graded again.
        </p>
        <div className={parts.row}>
          <Button
            variant="primary"
            busy={action.busy}
            onClick={() => action.run(() => call("POST", "/publish").then(() => ["Published."]))}
          >
            Publish the course again
          </Button>
        </div>
        <Outcome of={action} />
      </Card>
      <LearningSystem />
    </div>
  );
}

function LearningSystem(): ReactNode {
  const { data, error, reload } = useApi<LtiState>("/lti", 3000);
  const action = useAction(reload);
  if (!data) return <Failure text={error} />;
  const { tool, platforms, courses, sent, failures } = data;
  const register = (field: (name: string) => string): Promise<unknown> =>
    call("POST", "/lti/platforms", Object.fromEntries(Object.keys(PLATFORM_FIELDS).map((name) => [name, field(name)])));

  return (
    <Card title="Learning system (LTI 1.3)">
      {platforms.map(({ id, issuer, clientId }) => (
        <div key={id} className={styles.spread}>
          <b>{`${issuer} (${clientId})`}</b>
          <Button
            size="small"
            variant="danger"
            onClick={() => confirm(`Disconnect ${issuer}?`) && action.run(() => call("DELETE", `/lti/platforms/${id}`))}
          >
            Disconnect
          </Button>
        </div>
      ))}
      {courses.map(({ id, title, context, allowed }) => (
        <Field
          key={id}
          label={`Let in the students and instructors of ${title} (${context})`}
          type="checkbox"
          checked={allowed === 1}
          onChange={({ target: { checked } }) => action.run(() => call("PUT", `/lti/courses/${id}`, checked))}
        />
      ))}
      {platforms.length > 0 && (
        <p>{`Marks sent: ${sent}. Not taken, and tried again until they are: ${failures.length}.`}</p>
      )}
      {failures.length > 0 && (
        <>
          <Table heads={["Student", "Lesson", "Tries", "Last error"]}>
            {failures.map((failure, index) => (
              <tr key={index}>
                <th scope="row">{failure.name}</th>
                <td>{failure.lesson}</td>
                <td>{failure.tries}</td>
                <td data-wraps>{failure.error}</td>
              </tr>
            ))}
          </Table>
          <Button onClick={() => action.run(() => call("POST", "/lti/retry"))}>Try again now</Button>
        </>
      )}
      <details>
        <summary>Connect a learning system</summary>
        <Form onSubmit={(field) => action.run(() => register(field))}>
          <p className={parts.muted}>Give it these three addresses, and then enter what it gives you.</p>
          <LinkField label="Tool, redirection and content selection URL" link={tool.launch} />
          <LinkField label="Initiate login URL" link={tool.login} />
          <LinkField label="Public keyset URL" link={tool.keys} />
          {Object.entries(PLATFORM_FIELDS).map(([name, label]) => (
            <Field key={name} label={label} name={name} required />
          ))}
          <Button type="submit" variant="primary">
            Connect
          </Button>
        </Form>
      </details>
      <Outcome of={action} />
    </Card>
  );
}
