export const LANGUAGE = 'k8s-klog';
export const VIEW_SCHEME = 'klog-lens';

/** In status items and pick lists, `$(name)` would be drawn as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** In a notification, `[text](command:…)` would be a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
