import { shorten } from '../core/text.ts';
import { fence, fenceRule, sections } from './fence.ts';
import { type Part, quotePath } from './parts.ts';
import { groupParts } from './shards.ts';

/** What every prompt of a round shares. Its texts are masked already. */
export interface Brief {
  rubric: string;
  focus: string;
  language: string;
  guidelines: string;
  messages: string;
  /** Every reviewable file of the change. */
  paths: string[];
  refused: { file: string | null; text: string }[];
}

export interface ShardView {
  parts: Part[];
  /** 0 for the first lane on a model, 1 for the second, and so on. */
  turn: number;
  surroundings?: string;
}

export const legend = 'Lines are numbered as in the new file: `12+` is added, `12 ` is unchanged, and `-` is removed.';

/** Room for the lists of other files and of refusals, which vary by shard. */
export const listBytes = { otherFiles: 400, refused: 3000 };

export function languageRule(language: string): string | false {
  return (
    language.toLowerCase() !== 'en' &&
    `Write titles, details, fixes and reasons in this language: ${JSON.stringify(language)}.`
  );
}

export const answerFormat = `# Answer

Reply with one JSON object and nothing else. Its "findings" is a list, empty if you have none, of objects with:
file, line, endLine, severity (P0-P3), category (one word), title (under 80 characters), detail (trigger and harm, in two or three sentences), quote (the first cited line, exactly, without its number), fix (one or two sentences).`;

const recheckRule = `Earlier rounds raised these. List one in "findings" only if it has moved to another file. Answer each in a "checks" list of objects with: id, status ("fixed" if the defect is gone from the code as it is now, else "present"), reason (one sentence).`;

/** Two lanes on one model start from different files, since a model reads the start of a prompt best. */
function inTurn(files: Part[][], turn: number): Part[][] {
  const start = Math.floor(files.length * (1 - 1 / (1 + Math.floor(turn / 2))));
  const rotated = [...files.slice(start), ...files.slice(0, start)];
  return turn % 2 === 1 ? rotated.reverse() : rotated;
}

export function reviewPrompt(brief: Brief, { parts, turn, surroundings }: ShardView): string {
  const files = inTurn(
    groupParts(
      parts.filter(({ heading }) => heading),
      ({ heading }) => heading,
    ),
    turn,
  );
  const change = files.map((file) => `${file[0]?.heading}\n${file.map(({ text }) => text).join('')}`).join('\n');
  const questions = parts
    .filter(({ heading }) => !heading)
    .map(({ text }) => text)
    .join('');
  const shown = new Set(files.map((file) => file[0]?.path));
  const others = brief.paths.filter((path) => !shown.has(path));
  const refused = brief.refused.filter(({ file }) => file === null || shown.has(file)).map(({ text }) => text);
  const edited = files.some((file) => file[0]?.heading.includes(' (edits since the last round'));
  return sections(
    `Review this code change. Do not change any file. ${fenceRule}`,
    brief.rubric,
    brief.focus && `# Also look at\n\n${brief.focus}`,
    brief.guidelines && `# The project's guidelines\n\n${fence('GUIDELINES', brief.guidelines)}`,
    brief.messages && `# Commit messages\n\n${fence('MESSAGES', brief.messages)}`,
    change && `# The change\n\n${legend}`,
    edited &&
      'An earlier version was reviewed already. Judge the edits since then, what they took out included, and what they break.',
    change.includes('[masked key]') && '[masked key] hides a key that has been dealt with. It is not in the real code.',
    change && fence('CHANGE', change),
    others.length > 0 &&
      `Reviewed separately:\n${fence('FILES', shorten(others.map(quotePath).join('\n'), listBytes.otherFiles))}`,
    surroundings && `The code around it, for reference:\n${fence('CODE', surroundings)}`,
    refused.length > 0 &&
      `# Refused\n\nThese were settled. Do not raise them again.\n${fence('REFUSED', shorten(refused.join('\n'), listBytes.refused))}`,
    questions && `# Open findings\n\n${recheckRule}\n${fence('FINDINGS', questions)}`,
    answerFormat,
    languageRule(brief.language),
  );
}
