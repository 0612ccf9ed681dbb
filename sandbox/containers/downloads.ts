// There is no internet, but many Dockerfiles download one script, wait-for-it.sh. They get this one, with its options.

import { encodeText } from "../bytes/text";
import type { Guest } from "./guest";

const WAIT_FOR_IT_URL =
  /^https:\/\/(raw\.githubusercontent|github)\.com\/vishnubob\/wait-for-it\/\S+\/wait-for-it\.sh$/;

const WAIT_FOR_IT = `#!/usr/bin/env bash
limit=15
say() { [ -n "$quiet" ] || echo "\${0##*/}: $1" >&2; }
while [ $# -gt 0 ]; do
  word=$1; shift
  case $word in
    --) break ;;
    -q | --quiet) quiet=1 ;;
    -s | --strict) strict=1 ;;
    -h) host=$1; shift ;;
    -p) port=$1; shift ;;
    -t) limit=$1; shift ;;
    --host=*) host=\${word#*=} ;;
    --port=*) port=\${word#*=} ;;
    --timeout=*) limit=\${word#*=} ;;
    *:*) host=\${word%:*} port=\${word##*:} ;;
    *) say "unknown argument: $word"; exit 1 ;;
  esac
done
[[ $host && $port ]] || { say "give a host and a port"; exit 1; }
say "waiting for $host:$port"
for ((waited = 0, status = 0; status == 0; waited++)); do
  if (: >"/dev/tcp/$host/$port") 2>/dev/null; then say "$host:$port is available after $waited seconds"; break; fi
  sleep 1
  if ((waited + 1 == limit)); then say "timeout occurred after waiting $limit seconds for $host:$port"; status=124; fi
done
if [[ $# = 0 || ($strict && $status != 0) ]]; then exit $status; fi
exec "$@"
`;

/** What a container or a build gets for this address, if anything. */
export function download(guest: Guest, url: string): Uint8Array | undefined {
  if (!WAIT_FOR_IT_URL.test(url)) return undefined;
  guest.notify("There is no internet, so a script that does the same stands in for wait-for-it.sh.");
  return encodeText(WAIT_FOR_IT);
}
