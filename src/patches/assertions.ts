import { type ChangedFile, numberedLines } from '../core/diff.ts';
import { folded } from './patch.ts';

const testFolder = /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|cypress|testdata|[^/]*\.tests)\//;
const testName = /(^|[/._-])(tests?|specs?|conftest|cy)[._-][^/]*$|\.(snap|golden|feature|bats|t)$/;
const testClass = /[a-z\d](Tests?|Spec|IT)\.\w+$/;
/** Expected output, where every line is an assertion. */
const expectedData = /\.(snap|golden|json|ya?ml|txt|out|expected|csv|xml|html)$/;

const harmless =
  /^\s*($|\/\/|#(?![[!])|import\b|from \S+ import\b|use |using |(const|let|var) [^=]*= require\([^()]*\);?\s*$)/;
const switchesOff =
  /\.(skip|only|todo|fails|failing)\w*\b|\b(x|f)(it|describe|test)\(|\b(skip|skipTest|xfail|pending)\b|\.Skip|@(Disabled|Ignore)|#\[ignore|\bexit\b/;
/** An addition that can cut off the lines below it. */
const cutsOff = /^\s*(return\b|try\b|if\b|\/\*(?!.*\*\/))/;
const startsTest =
  /^\s*((async |pub )*(def|fn|func|function|class) |(it|test|describe|context)\b|@\w|#\[|\[(Fact|Test|Theory))/;

function isTestFile(path: string): boolean {
  if (/\.(md|rst)$/i.test(path)) return false;
  return testFolder.test(folded(path)) || testName.test(folded(path)) || testClass.test(path);
}

/**
 * Whether an edit may weaken a test that exists. An assertion can span lines and lean on any line above it, so in a
 * test file every line counts but imports and comments. New tests and new assertions pass.
 */
export function touchesAssertions({ path, status, hunks }: ChangedFile, before: string): boolean {
  if (status === 'added') return false;
  // Rust keeps its tests at the end of the file that they test.
  const inline = before.split('\n').findIndex((line) => line.startsWith('#[cfg(test)]')) + 1;
  if (!isTestFile(path) && inline === 0) return false;
  if (status === 'deleted' || expectedData.test(folded(path))) return true;
  const firstLine = isTestFile(path) ? 0 : inline;
  return hunks.some((hunk) => {
    let inNewTest = false;
    return numberedLines(hunk).some(({ sign, text, oldLine }) => {
      const line = text.slice(0, 500).replace(/'[^']*'|"[^"]*"/g, "''");
      inNewTest = sign === '+' && (inNewTest || startsTest.test(line));
      if (sign === ' ' || oldLine < firstLine + Number(sign === '+') || harmless.test(line)) return false;
      return sign === '-' || switchesOff.test(line) || (!inNewTest && cutsOff.test(line));
    });
  });
}
