import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { type Hit, isPlaceholder, type Span } from './hit.ts';
import { passwordIn } from './urls.ts';

interface Report {
  message: string;
  range: [number, number];
}

/**
 * By rule. `filter-comments` is left out because it lets a text switch the scan off, and `gcp`, `privatekey` and
 * `sendgrid` because the patterns beside this file find those keys more exactly.
 */
export const kinds: Record<string, string> = {
  aws: 'AWS access key id',
  npm: 'npm token',
  basicauth: 'password in a URL',
  'database-connection-string': 'password in a URL',
  slack: 'Slack token',
  shopify: 'Shopify token',
  github: 'GitHub token',
  gitlab: 'GitLab token',
  grafana: 'Grafana token',
  openai: 'OpenAI key',
  anthropic: 'Anthropic key',
  groq: 'Groq key',
  huggingface: 'Hugging Face token',
  linear: 'Linear key',
  notion: 'Notion token',
  '1password': '1Password token',
  'hashicorp-vault': 'Vault token',
  vercel: 'Vercel token',
  databricks: 'Databricks token',
  docker: 'Docker token',
  figma: 'Figma token',
};

function keyIn(text: string, kind: string, { message, range: [start, end] }: Report): Span | undefined {
  const match = text.slice(start, end);
  if (kind === 'password in a URL') return passwordIn(match, start);
  // An account id is no secret, and the preset gives a wrong range for a secret key.
  if (message === 'AWSAccountID' || message === 'AWSSecretAccessKey') return undefined;
  // The preset's looser patterns also match names in code, such as `xoxb-token` or `npm_config_…`.
  if (match.length < 20 || (kind !== 'Hugging Face token' && !/\d|[A-Z]{3}/.test(match.slice(4)))) return undefined;
  return { start, end };
}

/** Runs the rules without secretlint's core, whose profiler slows down with every call and keeps what it records. */
export async function findByPreset(text: string): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const rule of rules) {
    const kind = kinds[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
    if (!kind) continue;
    const report = (found: Report): void => {
      const key = keyIn(text, kind, found);
      if (key && !isPlaceholder(text.slice(key.start, key.end))) hits.push({ kind, ...key });
    };
    const context = { report, createTranslator: () => (id: string) => id };
    const scanner = rule.create(context as never, { enableIDScanRule: true } as never);
    await scanner.file?.({ content: text, filePath: 'text', ext: '' } as never);
  }
  return hits;
}
