import { UnreadableAnswer } from '../core/errors.ts';
import { linesNamedIn, type Plan } from '../core/plan.ts';
import type { Claim } from '../core/vote.ts';
import { findQuote, numbered } from './locate.ts';
import { readAnswer } from './read.ts';

const nameAsLine = /"(?:line|requirement)"\s*:\s*"(R-?\d{1,6})"/gi;

/** A requirement's name is trusted over a quote, and both over a number. What belongs to no line goes on the file. */
function locate(claim: Claim, plan: Plan): Claim {
  const { file, title, quote, detail } = claim;
  const clues = [
    linesNamedIn(`${title} ${file?.replace(plan.path, '')}`, plan),
    findQuote(quote, numbered(plan.lines)),
    linesNamedIn(`${quote} ${detail}`, plan),
    claim.line !== null && claim.line <= plan.lines.length ? [claim.line] : [],
  ];
  const candidates = clues.find((lines) => lines.length > 0) ?? [];
  const line = candidates.find((candidate) => candidate === claim.line) ?? candidates[0] ?? null;
  return { ...claim, file: plan.path, line, endLine: line, quote: line === null ? '' : (plan.lines[line - 1] ?? '') };
}

/** A lane's gaps, each placed in the plan. Throws `UnreadableAnswer`. */
export async function readPlanAnswer(text: string, plan: Plan): Promise<Claim[]> {
  // Left as it is, "line": "R3" would be read as line 3.
  const withLines = text.replace(nameAsLine, (_, name: string) => `"line": ${linesNamedIn(name, plan)[0] ?? null}`);
  const { claims } = await readAnswer(withLines, { strict: true });
  if (claims.length === 0 && !text.includes('"findings"')) throw new UnreadableAnswer('it has no list of findings');
  return claims.map((claim) => locate(claim, plan));
}
