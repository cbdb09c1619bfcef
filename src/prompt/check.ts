import { fence, fenceRule, sections } from './fence.ts';
import { type Brief, languageRule, legend } from './review.ts';

const answerFormat = `# Answer

Reply with one JSON object and nothing else. Its "checks" is a list with one object for each claim, with:
id, status, reason (the code that decides it, in one or two sentences), and for a duplicate, of (the other id).

- present: the defect is real, or you cannot rule it out.
- wrong: the code shows that it cannot happen, or it is listed under "Not a finding".
- minor: it is true, but a P3 at most.
- duplicate: it is the same defect as another one listed, so that one fix ends both.`;

export function checkPrompt(brief: Brief, claims: string, otherFindings: string): string {
  return sections(
    `Check some claims about a code change against the code. Look for no new defects, and do not change any file. ${fenceRule}`,
    `The claims were made under this rubric:\n\n${brief.rubric}`,
    brief.focus && `# Also look at\n\n${brief.focus}`,
    brief.guidelines && `# The project's guidelines\n\n${fence('GUIDELINES', brief.guidelines)}`,
    brief.messages && `# Commit messages\n\n${fence('MESSAGES', brief.messages)}`,
    `# Claims\n\n${legend}\n${fence('CLAIMS', claims)}`,
    otherFindings &&
      `# Other open findings\n\nListed only so that you can name a duplicate.\n${fence('FINDINGS', otherFindings)}`,
    answerFormat,
    languageRule(brief.language),
  );
}
