import type { Hit, Span } from './hit.ts';

/** Room between two lines of a key for indentation, quotes, or the headers of an encrypted key. */
const widestGap = 200;

function isKeyLine(run: string): boolean {
  return run.length >= 32 && /[a-z]/.test(run) && /[A-Z]/.test(run) && /[\d+]|^MI/.test(run);
}

/** Escapes, line numbers and code such as `text.append(` or `pem +=` stand between the lines of a key. */
function isHarmless(run: string, after: string): boolean {
  return /^(?:\\.|\d{1,7})$/.test(run) || /^(?:[.(_]| \+=| <<)/.test(after);
}

function piecesOf(body: string, offset: number, closed: boolean): Span[] {
  const pieces: Span[] = [];
  let sure = 0;
  let sureEnd = 0;
  // A run starts with a letter or digit, which spares a diff's "+" and a comment's "//".
  for (const { 0: run, index } of body.matchAll(/\\[rnt]|[A-Za-z\d][A-Za-z\d+/]*={0,2}/g)) {
    if (index - sureEnd > widestGap) return pieces.slice(0, sure);
    const certain = isKeyLine(run) || (sure > 0 && run.length >= 32);
    const end = index + run.length;
    if (!certain && (sure === 0 || isHarmless(run, body.slice(end, end + 3)))) continue;
    pieces.push({ start: offset + index, end: offset + end });
    if (certain) [sure, sureEnd] = [pieces.length, end];
  }
  return closed ? pieces : pieces.slice(0, sure);
}

/** PEM keys: bare, indented, in string literals or cut short. The preset misses EC, Ed25519 and encrypted ones. */
export function findPrivateKeys(text: string): Hit[] {
  const marks = [...text.matchAll(/-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g)];
  return marks.flatMap((mark, at) => {
    if (mark[1] === 'END') return [];
    const from = mark.index + mark[0].length;
    const next = marks[at + 1];
    const pieces = piecesOf(text.slice(from, next?.index), from, next?.[1] === 'END');
    const length = pieces.reduce((sum, { start, end }) => sum + end - start, 0);
    if (length < 60) return [];
    return [{ kind: 'private key', start: (pieces[0] as Span).start, end: (pieces.at(-1) as Span).end, pieces }];
  });
}
