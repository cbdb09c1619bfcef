// A match hides the file from review, so each pattern names a file that holds credentials and no code.
const stage =
  '(?:local|dev|development|prod|production|stage|staging|test|testing|qa|uat|ci|preview|live|secrets?|bak|backup|old)';
const names = [
  `\\.env(?:[._-]${stage}){0,3}`,
  `${stage}\\.env`,
  '\\.dev\\.vars',
  '\\.(?:npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token)',
  '_netrc',
  'id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?',
  'ssh_host_[a-z\\d]+_key',
  '[^/]*\\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab)',
  '\\.?credentials\\.json',
  '(?:application_default_credentials|client_secrets?(?:_[\\w.-]+)?|service[_-]?account[_-]?key)\\.json',
  'credentials\\.tfrc\\.json',
  '\\.(?:aws|gem|cargo)/credentials(?:\\.toml)?',
  '\\.kube/config',
  '\\.docker/config\\.json',
  '\\.codex/auth\\.json',
];
const credentialFile = new RegExp(`(?:^|/)(?:${names.join('|')})$`, 'i');

/** `path` has forward slashes, as git gives it. */
export function isCredentialFile(path: string): boolean {
  return credentialFile.test(path);
}
