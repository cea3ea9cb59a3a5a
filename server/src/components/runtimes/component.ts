// Container runtimes.
import { Phase, type Component } from '../terms';

export const CONTAINERD: Component = {
  name: 'containerd',
  role: 'node',
  aliases: /^containerd\b/,
  phases: {},
  landmarks: [
    {
      texts: ['starting containerd'],
      subject: / version="?([\w.+-]+)/,
      title: 'Version %s',
      effect: 'version',
      example: '"starting containerd" revision=c507a02 version=v2.0.2',
    },
    {
      texts: ['containerd successfully booted'],
      title: 'Up',
      opens: Phase.Running,
      example: 'containerd successfully booted in 0.1s',
    },
    { texts: ['Stop CRI service'], opens: Phase.Shutdown, example: 'Stop CRI service' },
  ],
  messages: [],
};

export const DOCKER: Component = {
  name: 'dockerd',
  role: 'node',
  aliases: /^dockerd?$/,
  phases: {},
  landmarks: [
    {
      texts: ['Daemon has completed initialization'],
      title: 'Up',
      opens: Phase.Running,
      example: 'Daemon has completed initialization',
    },
    { texts: ["Processing signal 'terminated'"], opens: Phase.Shutdown, example: "Processing signal 'terminated'" },
  ],
  messages: [],
};

export const CRI_O: Component = {
  name: 'crio',
  role: 'node',
  aliases: /^cri-?o\b/,
  phases: {},
  landmarks: [],
  messages: [],
};
export const CRI_DOCKERD: Component = { ...CRI_O, name: 'cri-dockerd', aliases: /^cri-docker/ };
