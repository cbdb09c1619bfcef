export interface Plan {
  path: string;
  lines: string[];
  /** The line, from 1, that states each requirement, by its number. */
  requirements: Map<number, number>;
}

// After any heading, list, table or emphasis marks: "- [x] **R3**", "2. R3:", "| R3 |", "### Requirement R-03".
const stated = /^[^\p{L}]{0,80}(?:x\][^\p{L}]{0,20})?(?:requirement )?R-?(\d{1,6})(?![a-z\d])/iu;
export const requirementNames: RegExp = /(?<![a-z\d])R-?(\d{1,6})(?![a-z\d])/gi;

export function parsePlan(path: string, text: string): Plan {
  const lines = text.trimEnd().split(/\r?\n/);
  const requirements = new Map<number, number>();
  for (const [index, line] of lines.entries()) {
    const number = Number(stated.exec(line)?.[1]);
    // A later mention, as in a table of tests, refers back to the first.
    if (number >= 0 && !requirements.has(number)) requirements.set(number, index + 1);
  }
  return { path, lines, requirements };
}

/** The lines of the requirements that a text names, in the order that it names them. */
export function linesNamedIn(text: string, { requirements }: Plan): number[] {
  return [...text.matchAll(requirementNames)].flatMap(([, number]) => requirements.get(Number(number)) ?? []);
}
