import type { Call } from "../call";
import { curl } from "./curl";

/** What health checks use of it, by way of `curl`. */
export async function wget(call: Call): Promise<number> {
  const options = call
    .as(
      "wget",
      call.args.filter((arg) => arg !== "-nv"),
    )
    .options(
      "q,quiet no-verbose spider O,output-document= T,timeout= t,tries= header= post-data= no-check-certificate",
    );
  const file = options.has("spider") ? "/dev/null" : options.value("O");
  const passed = (name: string, option: string): string[] => options.values(name).flatMap((value) => [option, value]);
  const args = [
    options.has("q") ? "-fsL" : "-fsSL",
    ...(file === undefined ? ["-O"] : ["-o", file]),
    ...passed("T", "-m"),
    ...passed("header", "-H"),
    ...passed("post-data", "-d"),
    ...options.operands,
  ];
  return Number((await curl(call.as("wget", args))) !== 0);
}
