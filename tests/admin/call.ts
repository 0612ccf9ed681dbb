/** `call(target, 'PUT /queues/%2F/a {"durable":true}')` */
export async function call(target: { managementUrl: string }, line: string, login = "guest:guest") {
  const [, method, path, body] = /^(\S+) (\S+)(?: (.*))?$/s.exec(line)!;
  const headers = { authorization: `Basic ${btoa(login)}`, "content-type": "application/json" };
  const response = await fetch(`${target.managementUrl}/api${path}`, { method, headers, body });
  const text = await response.text();
  return {
    status: response.status,
    location: response.headers.get("location"),
    json: text ? JSON.parse(text) : undefined,
  };
}
