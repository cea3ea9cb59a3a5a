import type { TextDocument, Uri } from 'vscode';

export const LANGUAGE = 'k8s-klog';
export const SAMPLE = 'test/samples/etcd-stall/apiserver.log';
export const SITE_FILE_NAME = '.klog-lens.yaml';

export function isLog({ languageId }: TextDocument): boolean {
  return languageId === LANGUAGE;
}

export function nameOf({ path }: Uri): string {
  return path.replace(/^.*\//, '');
}
