import type { Plan } from '../core/plan.ts';
import { fence, fenceRule, sections } from './fence.ts';
import { answerFormat, type Brief, languageRule } from './review.ts';

const placeRule =
  'A finding is one gap in the plan. If it belongs to a requirement, cite the line that states it. ' +
  'If a whole requirement is missing, give null for line, endLine and quote. In fix, write the words to add to the plan.';

/** The request and the plan are masked already. */
export function planPrompt(request: string, plan: Plan, brief: Pick<Brief, 'rubric' | 'focus' | 'language'>): string {
  const numbered = plan.lines.map((line, index) => `${index + 1} ${line}`).join('\n');
  return sections(
    `Review this plan against the request that it is meant to meet. No code is written yet. ${fenceRule}`,
    brief.rubric,
    brief.focus && `# Also look at\n\n${brief.focus}`,
    `# The request\n\n${fence('REQUEST', request)}`,
    `# The plan\n\nIts file is ${JSON.stringify(plan.path)}. Each line begins with its number.\n${fence('PLAN', numbered)}`,
    answerFormat,
    placeRule,
    languageRule(brief.language),
  );
}
