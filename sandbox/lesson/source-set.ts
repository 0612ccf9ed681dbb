/** Changes each address of a `srcSet`, such as `a.png 1x, b.png 2x`. An address may itself hold a comma. */
export function mapSourceSet(sourceSet: string, change: (address: string) => string): string {
  return sourceSet.replaceAll(
    /([^\s,](?:\S*[^\s,])?)(\s[^,]*)?/g,
    (_, address: string, size = "") => change(address) + String(size),
  );
}
