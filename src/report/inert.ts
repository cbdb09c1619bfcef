// Controls but tab and line feed, the Unicode line breaks, and the marks that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the job
const hidden = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

// CI runners obey `::name` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it.
const leadingCommand = /^([^\S\n]*)::/gm;
const bracketCommand = /##(vso|teamcity)?\[/gi;

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Spells out what would steer a terminal or reorder text, as in `\u001b`. Tabs and line feeds stay. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(hidden, unicodeEscape);
}

/** Safe to print: it cannot steer a terminal, nor give a command to the CI runner that reads the log. */
export function inert(text: string): string {
  return visible(text).replace(leadingCommand, '$1\\::').replace(bracketCommand, '##$1\\[');
}

/** The same for a name or a path, which has to stay on its line. */
export function inertLine(text: string): string {
  return inert(text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
}

/** JSON that is as safe to print, and that parses to exactly `value`. It ends with a line feed. */
export function inertJson(value: unknown, indent = 2): string {
  const json = JSON.stringify(value, null, indent).replace(hidden, unicodeEscape);
  return `${json.replace(bracketCommand, '##$1\\u005b')}\n`;
}
