/** Where programs find the files of all bundles. */
export const SITE_PACKAGES = "/usr/lib/python3/site-packages";
/** Among the site's assets: the compiled modules of the standard library, which come with any package. */
export const STDLIB_BUNDLE = "python-stdlib/bytecode.zip";
