// Advice that several rules share.

export const CHECK_ETCD = "etcd's disk latency, its quorum, and the network to it.";
export const CHECK_NEARBY = "The slow calls around it, if any are logged, and etcd's log at that time.";
