import type { Target } from '../core/lane.ts';
import type { Environment } from '../system/process.ts';

const providerKeys =
  /^(ANTHROPIC|CLAUDE_CODE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI|DEEPSEEK|OPENROUTER|OPENCODE|XAI|GROQ|MISTRAL|CEREBRAS|TOGETHER|FIREWORKS|MOONSHOT|KIMI|MINIMAX|ZAI|ZHIPU|DASHSCOPE|AI_GATEWAY)_(API_KEY|AUTH_TOKEN|OAUTH_TOKEN|ACCESS_TOKEN)$|^AWS_BEARER_TOKEN_BEDROCK$/;

// What `git rev-parse --local-env-vars` lists. A hook sets some, and they would aim a lane's git at the user's repository.
const gitRepository =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG(_PARAMETERS|_COUNT)?|OBJECT_DIRECTORY|DIR|(IMPLICIT_)?WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|(INTERNAL_SUPER_)?PREFIX|SHALLOW_FILE|COMMON_DIR)$/;

function variables(target: Target, wanted: (name: string) => boolean): Environment {
  const names = Object.keys(process.env).filter((name) => wanted(name) || target.env?.includes(name));
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** For the user's own program: everything but model providers' keys and git's repository variables. */
export function inheritedEnvironment(target: Target): Environment {
  return variables(target, (name) => !providerKeys.test(name) && !gitRepository.test(name));
}
