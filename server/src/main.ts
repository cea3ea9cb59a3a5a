// All of the server's code is one bundle, which the command line and the extension both load.

export async function runCommandLine(): Promise<void> {
  await import('./cli/main');
}

export async function isKubernetesLog(head: string): Promise<boolean> {
  return (await import('./disk/recognition')).isKubernetesLog(head);
}
