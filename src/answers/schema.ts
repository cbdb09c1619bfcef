import { checkStatuses, severities } from '../core/vote.ts';

/** Strict structured output wants closed objects with every property required. Null stands for "not given". */
function listOf(properties: Record<string, object>): object {
  return { type: 'array', items: closed(properties) };
}

function closed(properties: Record<string, object>): Record<string, unknown> {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

const text = { type: 'string' };
const optionalText = { type: ['string', 'null'] };
const optionalLine = { type: ['integer', 'null'] };

/** For backends that can enforce a shape. It has no `$schema`, since Claude Code rejects the newer drafts. */
export const answerSchema: Record<string, unknown> = closed({
  findings: listOf({
    file: optionalText,
    line: optionalLine,
    endLine: optionalLine,
    severity: { ...text, enum: severities },
    category: optionalText,
    title: text,
    detail: optionalText,
    quote: optionalText,
    fix: optionalText,
  }),
  checks: listOf({ id: text, status: { ...text, enum: checkStatuses }, reason: text, of: optionalText }),
});
