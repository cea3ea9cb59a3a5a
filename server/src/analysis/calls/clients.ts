import { getOrSet } from '../../base/cached';
import { byFrequency } from '../../base/lists';
import { clip } from '../../base/words';
import { TOO_MANY_REQUESTS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';
import { repeatsAccessLine } from '../requests/ledger';
import type { Calls } from './calls';
import type { Lease } from './leases';

export interface Traffic {
  name: string;
  requests: number;
  throttled: number;
}

/** Enough to tell who suffered most. */
const MAX_CALLS_RANKED = 1000;

interface Agent {
  product: string;
  /** The controller or service account that the user agent ends in. */
  role: string;
  address: string;
}

/** Names clients as their owners know them. */
export class Clients {
  private readonly parsed: (Agent | undefined)[] = [];
  private readonly names = new Map<number, string>();
  private readonly leasesByProduct = new Map<string, Set<number>>();
  private readonly leasesByPlace = new Map<string, Set<number>>();

  constructor(
    private readonly incident: Incident,
    private readonly calls: Calls,
    leases: readonly Lease[],
  ) {
    for (const { id, clients } of leases) {
      for (const { product, address } of Array.from(clients, (client) => this.parse(client))) {
        getOrSet(this.leasesByProduct, product, () => new Set()).add(id);
        getOrSet(this.leasesByPlace, `${product} ${address}`, () => new Set()).add(id);
      }
    }
  }

  /** Many operators are all called `manager`. Their leases and addresses tell them apart. */
  nameOf(client: number, ownLease = 0, leaseLength = 80): string {
    const { product, role, address } = this.parse(client);
    if (!product) return address;
    if (role) return `${product} (${role})`;
    const here = this.leasesByPlace.get(`${product} ${address}`);
    const known = this.leasesByProduct.get(product)?.size ?? 0;
    const isShared = product === 'manager' || known > (here?.size ?? 1);
    const lease = ownLease || (here?.size === 1 ? [...here][0] : 0);
    if (!isShared || (!lease && !address)) return product;
    return `${product} (${lease ? clip(this.incident.subjects.textOf(lease), leaseLength) : address})`;
  }

  /** Empty for work that no client asked for, and where the log does not say. */
  ofCall(call: number): string {
    const [client, lease] = [this.calls.client[call], this.incident.evidence.lease[this.calls.row[call]]];
    const name = this.names.get(lease * 2 ** 26 + client) ?? this.nameOf(client, lease);
    this.names.set(lease * 2 ** 26 + client, name);
    return name;
  }

  /** The same with nothing cut off, for an export. */
  wholeNameOf(call: number): string {
    const name = this.ofCall(call);
    if (!name.endsWith('…)')) return name;
    return this.nameOf(this.calls.client[call], this.incident.evidence.lease[this.calls.row[call]], Infinity);
  }

  /** The clients of these calls, the one with the most first. */
  ofCalls(calls: readonly number[]): string[] {
    const names = calls.slice(0, MAX_CALLS_RANKED).map((call) => this.ofCall(call));
    return byFrequency(names.filter(Boolean), String).map(([name]) => name);
  }

  /** Requests by client, busiest first. */
  traffic(): Traffic[] {
    const { kind, client, status, length } = this.incident.records;
    if (this.incident.requests.length === 0) return [];
    const hasAccess = kind.subarray(0, length).includes(Kind.Access);
    const [requests, throttled] = [0, 0].map(() => new Uint32Array(this.incident.clients.size));
    for (let record = 0; record < length; record++) {
      const isEvent = kind[record] === Kind.Audit && status[record] !== 0;
      if (kind[record] !== Kind.Access && (!isEvent || (hasAccess && repeatsAccessLine(this.incident, record))))
        continue;
      requests[client[record]]++;
      if (status[record] === TOO_MANY_REQUESTS) throttled[client[record]]++;
    }
    const byName = new Map<string, Traffic>();
    requests.forEach((count, id) => {
      if (count === 0) return;
      const name = this.nameOf(id) || 'unnamed';
      const traffic = getOrSet(byName, name, () => ({ name, requests: 0, throttled: 0 }));
      traffic.requests += count;
      traffic.throttled += throttled[id];
    });
    return [...byName.values()].sort((a, b) => b.requests - a.requests || (a.name < b.name ? -1 : 1));
  }

  private parse(client: number): Agent {
    const known = this.parsed[client];
    if (known) return known;
    const [agent, address = ''] = this.incident.clients.textOf(client).split('\t');
    const role = /system:serviceaccount:[\w.-]+:([\w.-]+)$/.exec(agent)?.[1] ?? '';
    const product = clip(/^\[?([^/ ]*)/.exec(agent)?.[1] ?? '', 60);
    return (this.parsed[client] = { product, role, address: clip(address, 60) });
  }
}
