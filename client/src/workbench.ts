// The extension's context, and the calls to the editor that many modules make.
import {
  commands,
  StatusBarAlignment,
  window,
  workspace,
  type Disposable,
  type ExtensionContext,
  type StatusBarItem,
} from 'vscode';

/** The editor activates an extension once in each window, so its modules share this. */
export let context: ExtensionContext;

export function setExtensionContext(given: ExtensionContext): void {
  context = given;
}

/** They are disposed with the extension. */
export function subscribe(...disposables: Disposable[]): void {
  context.subscriptions.push(...disposables);
}

export function setting<T>(key: string, standard: T): T {
  return workspace.getConfiguration('klogLens').get(key, standard);
}

/** For the `when` clauses of the manifest. */
export function setContextKey(key: string, value: unknown): Thenable<unknown> {
  return commands.executeCommand('setContext', `klogLens.${key}`, value);
}

export function statusItem(
  id: string,
  name: string,
  priority?: number,
  alignment = StatusBarAlignment.Left,
): StatusBarItem {
  const item = window.createStatusBarItem(`klogLens.${id}`, alignment, priority);
  item.name = `Klog Lens: ${name}`;
  subscribe(item);
  return item;
}

/** Shows the text in the status bar for a moment. */
export function say(text: string): void {
  window.setStatusBarMessage(withoutIcons(text), 5000);
}

export function showError({ message }: Error): void {
  void window.showErrorMessage(withoutLinks(message));
}

/** In status items and pick lists, `$(name)` would be drawn as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** In a notification, `[text](command:…)` would be a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
