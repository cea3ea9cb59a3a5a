import { Phase, type Component } from '../terms';
import { EXTENSION_MESSAGES } from './extensions';
import { APISERVER_LANDMARKS } from './landmarks';
import { STORAGE_MESSAGES } from './storage';

export const APISERVER: Component = {
  name: 'kube-apiserver',
  role: 'control plane',
  aliases: /api-?server/,
  sites:
    /^(?:apiservice_controller|crd_finalizer|autoregister_controller|storage_scheduling|storage_rbac|cidrallocator)\.go/,
  phases: {
    [Phase.Admission]: 'Admission and storage',
    [Phase.Apis]: 'API installation',
    [Phase.Listening]: 'Listening',
    [Phase.CacheSync]: 'Controllers and cache sync',
    [Phase.Bootstrap]: 'Bootstrap objects',
  },
  landmarks: APISERVER_LANDMARKS,
  messages: [...EXTENSION_MESSAGES, ...STORAGE_MESSAGES],
};
