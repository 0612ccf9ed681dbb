import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "../../ui/tokens.css";
import "../../ui/base.css";
import "./message-page.css";
import { createRoot } from "react-dom/client";
import { THEME_KEY } from "../../ui/theme-script";
import { request } from "../request";
import { Console } from "./console";

async function start(): Promise<void> {
  const key = new URLSearchParams(location.search).get("key");
  history.replaceState(null, "", location.pathname + location.hash);
  const entering = key ? request("POST", "/class/enter/instructor", { key }) : Promise.resolve();
  const refusal = await entering.then(
    () => undefined,
    ({ message }: Error) => message,
  );
  createRoot(document.getElementById("class")!).render(<Console refusal={refusal} />);
}

void start();
try {
  document.documentElement.dataset["theme"] = localStorage.getItem(THEME_KEY) ?? "";
} catch {
  // With storage blocked, the theme is the system's.
}
