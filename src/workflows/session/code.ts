import { readLines } from '../../change/source.ts';
import { type Finding, shownVote } from '../../core/finding.ts';
import { shorten } from '../../core/text.ts';
import type { MaskedSource } from '../../prompt/mask.ts';

const shownLines = 8;
const widestLine = 240;

/** Gives each finding its code as it is now, so that a report needs no repository. */
export async function withCode(findings: Finding[], masked: MaskedSource, tree: string): Promise<Finding[]> {
  const current = findings.filter(({ fixedRound }) => fixedRound === undefined);
  const files = await readLines(
    masked,
    tree,
    current.map((finding) => shownVote(finding).file),
  );
  return findings.map((finding) => {
    const { file, line, endLine, nowhere } = shownVote(finding);
    const lines = finding.fixedRound === undefined && !nowhere ? files.get(file ?? '') : undefined;
    if (!lines || line === null) return finding;
    const shown = lines.slice(line - 1, Math.min(endLine ?? line, line + shownLines - 1));
    return { ...finding, code: shown.map((text) => shorten(text.replace(/\r$/, ''), widestLine)).join('\n') };
  });
}
