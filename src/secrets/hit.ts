/** Offsets into the text. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Hit extends Span {
  kind: string;
  /** The parts to mask, where the key is spread over several lines. */
  pieces?: Span[];
}

/** Documentation writes keys with words, one repeated character or the alphabet. */
export function isPlaceholder(key: string): boolean {
  return /example|placeholder|redacted|changeme|your[_-]|[_-](?:here|dummy|fake)\b|(.)\1{7}|abcdefgh|12345678/i.test(
    key,
  );
}
