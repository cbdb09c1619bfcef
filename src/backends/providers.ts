import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { awsVariables, azureVariables, googleCloudVariables } from './environment.ts';

// Every other provider's variables begin with its name.
const irregular: Record<string, RegExp> = {
  google: /^(GEMINI|GOOGLE(_GENERATIVE_AI)?)_API_KEY$/,
  'google-vertex': googleCloudVariables,
  'amazon-bedrock': awsVariables,
  azure: azureVariables,
  // A subscription, for which OpenAI's key is no login.
  'openai-codex': /^OPENAI_CODEX_/,
  'github-copilot': /^COPILOT_GITHUB_TOKEN$/,
  huggingface: /^HF_TOKEN$/,
  moonshotai: /^MOONSHOT_/,
  togetherai: /^TOGETHER_/,
  vercel: /^AI_GATEWAY_/,
  zai: /^(ZAI|ZHIPU)_/,
};

export function providerVariables(provider: string): RegExp {
  const [first = ''] = provider.split(/\W/);
  return irregular[provider.split('-', 2).join('-')] ?? irregular[first] ?? new RegExp(`^${first.toUpperCase()}_`);
}

export function hasProviderKey(provider: string, withheld: string[] = []): boolean {
  const isKey = (name: string): boolean => /(KEY|TOKEN|CREDENTIALS|PROFILE|BEDROCK|PROJECT)$/.test(name);
  const own = providerVariables(provider);
  return Object.entries(process.env).some(
    ([name, value]) => value && own.test(name) && isKey(name) && !withheld.includes(name),
  );
}

/** The provider is never guessed: a CLI's default could send the code to someone else. */
export function routeOf({ backend, provider, model }: Target): { provider: string; model: string } {
  if (provider) return { provider, model };
  const slash = model.indexOf('/');
  if (slash > 0) return { provider: model.slice(0, slash), model: model.slice(slash + 1) };
  throw new UsageError(`The ${backend} lane for ${model} names no provider. Add one, such as "provider": "deepseek".`);
}
