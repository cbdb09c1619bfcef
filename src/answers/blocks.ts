import { UnreadableAnswer } from '../core/errors.ts';

export interface Block {
  start: number;
  end: number;
  /** Undefined when the text begins like JSON but does not parse. */
  value: unknown;
}

const mostBlocks = 100_000;
const mostBroken = 1000;

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Where the bracket at `start` closes, or where the text plainly stops being JSON. */
function endOfBlock(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else if (character === '"') inString = false;
      else if (character === '\n') return at;
    } else if (character === '"') inString = true;
    else if (character === '`') return at;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** The outermost stretches that begin like JSON. Each character is read once. */
export function findBlocks(text: string): Block[] {
  const opening = /\{\s*"|\[\s*\{/g;
  const blocks: Block[] = [];
  let broken = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfBlock(text, match.index);
    const value = tryJson(text.slice(match.index, end));
    blocks.push({ start: match.index, end, value });
    if (value === undefined) broken++;
    if (broken > mostBroken || blocks.length > mostBlocks) throw new UnreadableAnswer('it has too many pieces of JSON');
    opening.lastIndex = end;
  }
  return blocks;
}

/** The text with a paragraph break in place of each block. */
export function textAround(text: string, blocks: readonly Block[]): string {
  const before = blocks.map((block, index) => text.slice(blocks[index - 1]?.end ?? 0, block.start));
  return [...before, text.slice(blocks.at(-1)?.end ?? 0)].join('\n\n');
}
