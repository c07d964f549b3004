const PART_BYTES = 180_000; // Within the limit on a message, once in base64.
const ARGUMENTS = 6000;

function base64Of(bytes: Uint8Array): string {
  let text = "";
  for (let i = 0; i < bytes.length; i += ARGUMENTS)
    text += String.fromCharCode(...bytes.subarray(i, i + ARGUMENTS));
  return btoa(text);
}

/** The requests that upload a file's bytes. */
export function partsOf(file: ArrayBuffer): { part: string }[] {
  const bytes = new Uint8Array(file);
  return Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, i) => ({
    part: base64Of(bytes.subarray(i * PART_BYTES, (i + 1) * PART_BYTES)),
  }));
}
