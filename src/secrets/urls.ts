import { type Hit, isPlaceholder, type Span } from './hit.ts';

const localHost =
  /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w-]+|[\w.-]*\bexample\.\w+|[\w.-]+\.(?:test|invalid|example|local|localhost))(?![\w.-])/i;
const madeUpPassword =
  /^[$%<[{*#:]|^\.{3}|["'`]|^(?:my|your|test|db|the)?[_-]?(?:pass(?:wor)?d?|pwd|secret|token)\w{0,4}$|^[A-Z_]+$/;

/** Only the password is masked. One for a local or example host, or that stands for a variable, is no secret. */
export function passwordIn(url: string, offset: number): Span | undefined {
  const [, before = '', password = '', host = ''] = /^(.*?\/\/[^:]*:)([^@]*)@(.*)/.exec(url) ?? [];
  if (password === '' || localHost.test(host) || madeUpPassword.test(password)) return undefined;
  return { start: offset + before.length, end: offset + before.length + password.length };
}

/** The preset knows few schemes, and wants a user name. For the rest, only what looks generated counts. */
export function findUrlPasswords(text: string): Hit[] {
  const urls = text.matchAll(/:\/\/[\w.%-]{0,100}:([\w%+=.~-]{12,200})@[\w.[\]:-]{1,250}/g);
  return [...urls].flatMap(({ 0: url, 1: password = '', index }) => {
    const generated = /\d/.test(password) && /[a-z]/i.test(password) && !isPlaceholder(password);
    const span = generated ? passwordIn(url, index) : undefined;
    return span ? [{ kind: 'password in a URL', ...span }] : [];
  });
}
