import { UnreadableAnswer } from '../core/errors.ts';
import { fenceRule } from '../prompt/fence.ts';

// Quoted in a JSON string, the rule cannot end a line.
const firstLineEnd = `${fenceRule}\n`;
const lastInstruction = '\n# Answer\n\nReply with one JSON object and nothing else.';

export function refuseEcho(): never {
  throw new UnreadableAnswer('it repeats the prompt; turn off the echo of its program');
}

/**
 * The text less a copy of the prompt, or undefined when it has none. A change, a commit message or a rubric may hold
 * something shaped like an answer, which must not pass for the lane's own.
 */
export function withoutEcho(text: string): string | undefined {
  const rule = text.indexOf(firstLineEnd);
  if (rule < 0) return undefined;
  const landmark = new RegExp(`\\n<<<[A-Z]+ (\\w+)(?=\\n)|${lastInstruction}`, 'g');
  landmark.lastIndex = rule;
  for (let match = landmark.exec(text); match; match = landmark.exec(text)) {
    if (match[1] === undefined) {
      const after = text.slice(landmark.lastIndex);
      if (after.includes(firstLineEnd)) break;
      return `${text.slice(0, text.lastIndexOf('\n', rule) + 1)}\n${after}`;
    }
    const end = text.indexOf(`\n>>> ${match[1]}\n`, landmark.lastIndex);
    if (end < 0) break;
    landmark.lastIndex = end + 1;
  }
  return refuseEcho();
}
