const sourceName =
  /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|scala|swift|[ch](c|pp|xx)?|cs|mm?|dart|lua|p[lm]|exs?|(ba|z)?sh|ps1|bat|sql|html?|vue|svelte|s?css|json|ya?ml|toml|xml|tf)$/i;
const sampleBytes = 8000;

export function looksLikeSource(path: string): boolean {
  return sourceName.test(path);
}

/** git calls a file binary for one NUL, or when an attribute says so. Either would let a change hide its code. */
export function isBinary(path: string, bytes: Buffer): boolean {
  const sample = bytes.toString('utf8', 0, sampleBytes);
  if (!sample.includes('\0')) return false;
  const share = (pattern: RegExp): number => (sample.match(pattern)?.length ?? 0) / sample.length;
  // Padding a comment with NULs is easy, so only undecodable bytes count against source: `.ts` is also video.
  if (looksLikeSource(path) || sample.startsWith('#!')) return share(/\ufffd/g) > 0.2;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks a binary
  return !sample.includes('\n') || share(/[\0-\x08\x0e-\x1a\ufffd]/g) > 0.05;
}
