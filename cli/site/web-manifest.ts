import type { CourseOutline } from "../../sandbox/lesson/compiled";

/** Makes a site installable, and browsers keep an installed site's storage. Addresses are relative to this file. */
export function webManifest({ title, description }: CourseOutline): Buffer {
  const manifest = {
    name: title,
    description,
    start_url: "./",
    scope: "./",
    display: "standalone",
    icons: [
      { src: "icon.svg", sizes: "any", type: "image/svg+xml" },
      { src: "apple-icon.png", sizes: "512x512", type: "image/png" },
    ],
  };
  return Buffer.from(JSON.stringify(manifest));
}
