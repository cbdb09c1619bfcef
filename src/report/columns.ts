// string-width and wrap-ansi take longer to load than a whole report takes to print.
import { eastAsianWidth } from 'get-east-asian-width';

const printableAscii = /^[ -~]*$/;
const zeroWidth = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** The terminal columns that a line without escapes takes. */
export function columns(text: string): number {
  if (printableAscii.test(text)) return text.length;
  let total = 0;
  for (const character of text) {
    if (!zeroWidth.test(character)) total += eastAsianWidth(character.codePointAt(0) as number);
  }
  return total;
}

// Chinese and Japanese break between any two characters, but punctuation stays with the word that it belongs to.
const ideograph = '[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]';
const opening = '[(\\[`“‘（【《〈「『]';
const closing = '[ )\\].,;:!?`”’…、。，．；：！？）】》〉」』ー\u3099\u309a]';
const breakPoint = new RegExp(`(?<= )(?! )|(?:(?<=${ideograph})|(?=${ideograph}))(?<!${opening})(?!${closing})`);

/** Puts as many pieces on each line as fit. A piece is never cut, so paths and URLs stay whole. */
export function fill(pieces: string[], width: number): string[] {
  const lines = [];
  let line = '';
  let used = 0;
  for (const piece of pieces) {
    const size = columns(piece);
    if (used + size - (piece.length - piece.trimEnd().length) > width && used > 0) {
      if (line.trim() !== '') lines.push(line.trimEnd());
      [line, used] = ['', 0];
    }
    line += piece;
    used += size;
  }
  return [...lines, line.trimEnd()];
}

/** Wraps each line of `text`. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => {
    return columns(line) <= width ? line.trimEnd() : fill(line.split(breakPoint), width);
  });
}
