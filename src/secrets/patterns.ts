import { type Hit, isPlaceholder } from './hit.ts';

/** What the preset misses. Each match ends with the key, its first group, and holds a hint, which is far quicker to find. */
const patterns: [kind: string, hints: string[], pattern: RegExp][] = [
  [
    'AWS secret key',
    ['ecret', 'ECRET'],
    /secret[_-]?(?:access[_-]?)?key(?<=(?:aws[_-]?secret|access)[_-]?key)["'\]]{0,2}[ \t]{0,40}(?:=>|:=|[:=, ])[ \t]{0,40}["']?([a-z\d/+]{40})(?![\w/+=(])/gi,
  ],
  ['Google API key', ['AIza', 'GOCSPX-'], /(?:\b|(?<=\\n))(AIza[\w-]{35}|GOCSPX-[\w-]{28})(?![\w-])/g],
  ['Stripe key', ['k_live_', 'whsec_'], /\b([sr]k_live_[A-Za-z\d]{24,250}|whsec_[A-Za-z\d]{32,250})\b/g],
  ['SendGrid key', ['SG.'], /\b(SG\.[\w-]{22}\.[\w-]{43})(?![\w-])/g],
  ['GitHub token', ['\\ngh'], /\\n(gh[pousr]_[A-Za-z\d]{36})\b/g],
  ['Azure storage key', ['AccountKey='], /\bAccountKey=(?!Eby8vdM02xNO|C2y6yDjf5\/R)([A-Za-z\d+/]{86}==)/g], // Not the emulators' public ones.
  ['PyPI token', ['pypi-'], /\b(pypi-AgE[\w-]{60,500})/g],
  ['xAI key', ['xai-'], /\b(xai-[A-Za-z\d]{80})\b/g],
  ['Anthropic key', ['sk-ant-'], /\b(sk-ant-[a-z]{3,5}\d\d-[\w-]{80,250})/g],
  [
    'API key',
    ['sk-'],
    /(?<![\w-])(sk-(?:(?:or-v1-)?[A-Za-z\d]{32,250}|(?:proj|svcacct|admin)-[\w-]{40,250}))(?![\w-])/g,
  ],
];

export function findByPattern(text: string): Hit[] {
  const likely = patterns.filter(([, hints]) => hints.some((hint) => text.includes(hint)));
  return likely.flatMap(([kind, , pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ 0: match, 1: key = '', index }) => {
      const end = index + match.length;
      // Forty letters with no digit are more often a name in code than a key, unless they are quoted.
      const isName = /^[a-z]+$/i.test(key) && !/["']/.test(text[end] ?? '');
      return isName || isPlaceholder(key) ? [] : [{ kind, start: end - key.length, end }];
    }),
  );
}
