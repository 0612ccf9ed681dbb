import { NOT_FOUND_PATH } from "./pages";

/**
 * Under another path than it was built for, a page finds none of its scripts, so only this one can say what is wrong.
 * Next's sets `window.next`.
 */
export function withWrongPlaceNotice(html: string, address: string, basePath: string): string {
  if (address === NOT_FOUND_PATH) return html;
  const script = `addEventListener("load", () => {
  const [own, built] = ${JSON.stringify([address, basePath])};
  const here = location.pathname.replace(/index\\.html$/, "").replace(/\\/?$/, "/");
  if (window.next || here === built + own || !here.endsWith(own)) return;
  const found = here.slice(0, -own.length);
  const add = (tag, textContent) => document.body.append(Object.assign(document.createElement(tag), { textContent }));
  document.body.style = "font: 17px/1.5 system-ui, sans-serif; max-width: 38em; margin: 15vh auto; padding: 0 1em";
  add("h1", "This course is not where it was built to be");
  if (location.protocol === "file:") return add("p", "It cannot be opened as a file. Put its folder on a web server.");
  add("p", "It was built for " + built + "/, and is hosted at " + found + "/. Whoever publishes it should build it again " + (found ? "with --base-path " + found : "without --base-path") + ".");
})`;
  return html.replace("</head>", () => `<script>${script}</script></head>`);
}
