import type { Target } from '../core/lane.ts';
import { neutralEnv } from '../system/git.ts';
import type { Environment } from '../system/process.ts';

const providerKeys =
  /^(ANTHROPIC|CLAUDE_CODE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI|DEEPSEEK|OPENROUTER|OPENCODE|XAI|GROQ|MISTRAL|CEREBRAS|TOGETHER|FIREWORKS|MOONSHOT|KIMI|MINIMAX|ZAI|ZHIPU|DASHSCOPE|AI_GATEWAY)_(API_KEY|AUTH_TOKEN|OAUTH_TOKEN|ACCESS_TOKEN)$|^AWS_BEARER_TOKEN_BEDROCK$/;

function variables(target: Target, wanted: (name: string) => boolean): Environment {
  const names = Object.keys(process.env).filter((name) => wanted(name) || target.env?.includes(name));
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** For the user's own program: everything but model providers' keys and git's repository variables. */
export function inheritedEnvironment(target: Target): Environment {
  return variables(target, (name) => !providerKeys.test(name) && name in neutralEnv);
}

// What any program needs to start, find its login (the keyring is reached over D-Bus) and reach the network.
const basics =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|__CF_USER_TEXT_ENCODING|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|NODE_USE_(SYSTEM_CA|ENV_PROXY)|(CURL|REQUESTS)_CA_BUNDLE|DO_NOT_TRACK|(VOLTA|PNPM)_HOME|(ASDF|MISE)_\w+_(DIR|VERSION))$/i;

/** For an agent CLI: the basics, its `own` variables, and any that a part of its `settings` mentions by name. */
export function agentEnvironment(target: Target, own: RegExp[], settings: unknown = ''): Environment {
  const mentioned = new Set(JSON.stringify(settings).split(/\W+/));
  return variables(target, (name) => mentioned.has(name) || [basics, ...own].some((pattern) => pattern.test(name)));
}

export const awsVariables = /^AWS_/;
export const googleCloudVariables =
  /^(GOOGLE_(CLOUD_|APPLICATION_CREDENTIALS|VERTEX_)|GCLOUD_|CLOUDSDK_|CLOUD_ML_|VERTEX_)/;
export const azureVariables = /^AZURE_/;
