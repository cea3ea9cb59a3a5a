// What people paste from a terminal beside a log.
import { log } from './logs';

export const DESCRIBED_POD = log(
  'Name:             cart-6b8d7c5f9-r2w7q',
  'Namespace:        shop',
  'Node:             n1/10.0.0.2',
  'Start Time:       Fri, 02 Jan 2026 08:00:00 +0100',
  'Status:           Running',
  'Init Containers:',
  '  migrate:',
  '    Container ID:   containerd://ab',
  '    State:          Terminated',
  '      Reason:       Completed',
  '      Exit Code:    0',
  '      Finished:     Fri, 02 Jan 2026 08:00:09 +0100',
  '    Restart Count:  0',
  'Containers:',
  '  app:',
  '    Image:          reg.example/cart:1',
  '    State:          Waiting',
  '      Reason:       CrashLoopBackOff',
  '    Last State:     Terminated',
  '      Reason:       OOMKilled',
  '      Exit Code:    137',
  '      Finished:     Fri, 02 Jan 2026 10:42:36 +0100',
  '    Ready:          False',
  '    Restart Count:  63',
  'Conditions:',
  '  Type              Status',
  '  Ready             False',
  'Volumes:',
  '  settings:',
  '    Type:      ConfigMap (a volume populated by a ConfigMap)',
  '    Name:      settings',
  '    Optional:  false',
  'Events:',
  '  Type     Reason   Age                    From     Message',
  '  ----     ------   ----                   ----     -------',
  '  Warning  BackOff  3m12s (x1104 over 6h)  kubelet  Back-off restarting failed container app',
);

export const PODS = log(
  'NAME                   READY   STATUS             RESTARTS      AGE',
  'cart-6b8d7c5f9-r2w7q   1/2     CrashLoopBackOff   7 (2m ago)    3d',
  'web-7c87747dfb-t99hl   1/1     Running            0             3d',
);

export const KUBEADM_REFUSED = log(
  '[init] Using Kubernetes version: v1.31.4',
  '[preflight] Running pre-flight checks',
  '\t[WARNING Swap]: swap is on',
  'error execution phase preflight: [preflight] Some fatal errors occurred:',
  '\t[ERROR NumCPU]: the number of available CPUs 1 is less than the required 2',
  '[preflight] If you know what you are doing, you can make a check non-fatal with `--ignore-preflight-errors=...`',
  'To see the stack trace of this error execute with --v=5 or higher',
);

export const KUBEADM_DONE = log(
  '[init] Using Kubernetes version: v1.31.4',
  '[addons] Applied essential addon: CoreDNS',
  '',
  'Your Kubernetes control-plane has initialized successfully!',
  '',
  'kubeadm join 10.0.0.1:6443 --token abcdef.0123456789abcdef',
);

export const MINIKUBE_RETRY = log(
  '😄  minikube v1.36.0 on Ubuntu 24.04',
  '🐳  Preparing Kubernetes v1.33.1 on Docker 28.1.1 ...',
  '    ▪ Booting up control plane ...',
  '💢  initialization failed, will try again: wait: /bin/bash -c "sudo kubeadm init": exit status 1',
  'stdout:',
  '[init] Using Kubernetes version: v1.33.1',
  '',
  'stderr:',
  'W0102 10:00:00.000000    1700 checks.go:1] odd',
  'error execution phase wait-control-plane: could not initialize a Kubernetes cluster',
  '',
);

export const DMESG = log(
  '[Jan 2 10:14] runc invoked oom-killer: order=0',
  '[  +2.500000] Out of memory: Killed process 3906 (kube-apiserver) total-vm:688412kB, anon-rss:301544kB',
);

const SESSION = `$ kubeadm config images pull
the wheel is loose
To see the stack trace of this error execute with --v=5 or higher
$ systemctl status kubelet
* kubelet.service - A unit
   Active: failed (Result: exit-code)
$ kubectl get nodes
Unable to connect to the server: dial tcp 10.0.0.1:6443: i/o timeout
$ kubectl get nodes
NAME   STATUS     ROLES    AGE   VERSION
w1     NotReady   <none>   9d    v1.30.1
`;

export const PASTES = { SESSION, DESCRIBED_POD, PODS, KUBEADM_REFUSED, KUBEADM_DONE, MINIKUBE_RETRY, DMESG };

/** `kubectl describe pod` of a pod in a crash loop, whose liveness probe has failed so often. */
export const described = (restarts, probes) =>
  `Name:         cart-0
Namespace:    shop
Node:         n1/10.0.0.1
Status:       Running
Containers:
  app:
    State:          Waiting
      Reason:       CrashLoopBackOff
    Ready:          False
    Restart Count:  ${restarts}
Events:
  Type     Reason     Age                   From     Message
  ----     ------     ----                  ----     -------
  Warning  Unhealthy  4m (x${probes} over 2h)  kubelet  Liveness probe failed: HTTP probe failed with statuscode: 500
  Warning  BackOff    1m (x300 over 2h)  kubelet  Back-off restarting failed container app in pod cart-0_shop(1)
`.replace(/^( {2}Warning .*?\)) +kubelet/gm, (_, start) => `${start.padEnd(44)}kubelet`);
