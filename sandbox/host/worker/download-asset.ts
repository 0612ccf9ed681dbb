/** Rejects with a reason fit for the learner. */
export async function downloadAsset(assetsUrl: string, name: string): Promise<Blob> {
  try {
    const response = await fetch(assetsUrl + name);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.blob();
  } catch (cause) {
    const why = (cause as Error).message;
    throw new Error(`Could not download ${name} (${why}). Check the connection, and try again.`, { cause });
  }
}
