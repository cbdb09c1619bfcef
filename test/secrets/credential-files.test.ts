import { expect, test } from 'vitest';
import { isCredentialFile } from '../../src/secrets/credential-files.ts';

test.each([
  ...['.env', 'app/.ENV.Production', '.env.test.local', 'prod.env', '.npmrc', 'home/.netrc', '.pypirc'],
  ...['.ssh/id_ed25519', 'tls/server.key', 'cert.PEM', 'release.jks', '.aws/credentials', '.kube/config'],
  ...['credentials.json', 'serviceAccountKey.json', '.docker/config.json'],
])('%s holds credentials', (path) => expect(isCredentialFile(path)).toBe(true));

test.each([
  ...['.env.example', '.env.local.sample', '.env.ts', '.env.production.js', '.envrc', '.env/bin/run.py', 'env'],
  ...['credentials.ts', 'bin/credentials', 'id_rsa.pub', 'id_rsa.go', 'api.key.ts', 'config.json', 'secrets.py'],
  ...['keystore.java', 'kubeconfig.go', 'scripts/kubeconfig', 'a.pem/index.js'],
])('%s is reviewed', (path) => expect(isCredentialFile(path)).toBe(false));
