import { stemmer } from 'stemmer';
import { fillers, kinds } from './lexicon.ts';

export interface Word {
  /** As it was written. */
  text: string;
  /** The same for every form of the word. */
  key: string;
  /** The keys of the words inside an identifier such as `parseRange`. */
  parts: string[];
  kind: string | undefined;
  filler: boolean;
  /** Written as code: `name`, name(), a.name, someName or some_name. */
  code: boolean;
}

// A report names its defect early, so the rest of a very long one would only cost time.
const longestText = 4000;
// Thai, Lao, Burmese, Khmer, kana and Chinese. Plain ranges compile far faster than \p{..}.
const unspacedLetters = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff';
const spacedLetters = '\\w\\u00c0-\\u0dff\\u10a0-\\u10ff\\u1e00-\\u1fff\\uac00-\\ud7af';
// "Off by one" is the only phrase that is read as one word.
const run = new RegExp(`off[- ]by[- ]one|[${spacedLetters}]+|([${unspacedLetters}]+)`, 'gi');

/** Written in letters other than the Latin ones, which code uses. */
export function isForeign(word: string): boolean {
  return word.charCodeAt(0) > 0x2ff;
}

/** The stemmer knows only English. Elsewhere, cutting a word short drops most endings. */
function stem(word: string): string {
  return /^\w+$/.test(word) ? stemmer(word) : word.slice(0, 5);
}

function splitName(name: string): string[] {
  if (/[- ]/.test(name)) return ['offbyone'];
  const marked = name.replace(/([a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2}))/g, '$1_');
  return marked.toLowerCase().split('_').filter(Boolean);
}

/** Even a filler means something as the name of a function, as in `Date.now()`. */
function asCode({ text, key, parts, kind }: Word): Word {
  return { text, key, parts, kind, filler: key.length < 2, code: true };
}

function listed(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** Returns a function that splits text into words. It remembers each word, since reports on one change share most. */
export function wordReader(): (text: string) => Word[] {
  const fillerSet = new Set(listed(fillers));
  const kindOf = new Map<string, string>();
  for (const line of kinds.trim().split('\n').map(listed))
    for (const word of line) kindOf.set(stem(word), `${line[0]}`);
  const phrases = new RegExp(`(${[...kindOf.keys()].filter(isForeign).join('|')})`);
  const seen = new Map<string, Word>();
  let segmenter: Intl.Segmenter | undefined;

  const isFiller = (word: string): boolean => fillerSet.has(word) || (word.length < 2 && !isForeign(word));

  function wordOf(text: string): Word {
    const pieces = /^[a-z]+$/.test(text) ? [text] : splitName(text);
    const whole = pieces.join('');
    const code = pieces.length > 1;
    const key = code ? whole : stem(whole);
    const parts = code ? pieces.filter((piece) => !isFiller(piece)).map(stem) : [];
    const word = { text, key, parts, kind: kindOf.get(key), filler: isFiller(whole), code };
    seen.set(text, word);
    return word;
  }

  /** The segmenter's dictionary lacks programmers' terms, so those are cut out first. */
  function segment(text: string): string[] {
    return text.split(phrases).flatMap((piece) => {
      segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
      return kindOf.has(piece) ? piece : Array.from(segmenter.segment(piece), (found) => found.segment);
    });
  }

  return (fullText) => {
    const text = fullText.slice(0, longestText).normalize('NFKC');
    const words: Word[] = [];
    for (let found = run.exec(text); found; found = run.exec(text)) {
      if (found[1]) {
        for (const piece of segment(found[1])) words.push(seen.get(piece) ?? wordOf(piece));
        continue;
      }
      const word = seen.get(found[0]) ?? wordOf(found[0]);
      const before = text[found.index - 1];
      const after = text[run.lastIndex];
      const marked = after === '(' || before === '.' || (before === '`' && after === '`');
      words.push(marked && !word.code ? asCode(word) : word);
    }
    return words;
  };
}
