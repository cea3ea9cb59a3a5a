// A page's side of `panels.ts`. It runs in the webview.

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): object | undefined;
  setState(state: object): void;
};

interface Host<Message, State> {
  post(message: Message): void;
  /** What the page saved before it was hidden, or the window was reloaded. */
  readonly saved: Partial<State>;
  save(changes: Partial<State>): void;
}

export function connectToHost<Message, State>(): Host<Message, State> {
  const api = acquireVsCodeApi();
  const subject: unknown = JSON.parse(decodeURIComponent(document.body.dataset.subject ?? 'null'));
  const saved = { ...api.getState(), subject } as unknown as Partial<State>;
  api.setState(saved);
  return {
    saved,
    post: (message) => api.postMessage(message),
    save: (changes) => api.setState(Object.assign(saved, changes)),
  };
}

export function part(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** Strings go in as text nodes. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
