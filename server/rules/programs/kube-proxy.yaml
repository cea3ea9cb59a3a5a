component: kube-proxy
rules:
  - id: proxy-cleans-other-modes
    message:
      - Error removing ipset
      - Error cleaning up nftables
      - Failed to load kernel module
      - Running modprobe ip_vs
      - Could not get ipvs family
      - Error removing iptables rules in
    harm: none
    means: As it starts, kube-proxy tries out and cleans up after the modes that it does not use.
    examples: '"Error cleaning up nftables rules" err="could not run nftables command"'
    counterexamples: Error adding ipset

  - id: no-d-bus
    message: Could not connect to D-Bus system bus
    harm: none
    means: Old releases ask D-Bus for firewalld's reloads, and work without it.
    examples: 'Could not connect to D-Bus system bus: odd'
    counterexamples: Could not connect to the apiserver

  - id: ipvs-backend-gone
    message:
      - Error in deleting real server
      - Try flush graceful termination list error
    where: can't find the real server|list error
    harm: none
    means: The backend that it went to remove was gone already, which it counts as done.
    examples: '"Error in deleting real server" err="can''t find the real server"'
    counterexamples: '"Error in deleting real server" err="odd"'

  - id: ipvs-unusable
    message: Can't use the IPVS proxier
    harm: major
    headline: kube-proxy was asked for IPVS, and cannot use it
    means: It falls back to iptables, or exits.
    check: The ip_vs kernel modules and ipset on the node
    examples: '"Can''t use the IPVS proxier" err="odd"'
    counterexamples: '"Using ipvs Proxier"'

  - id: proxy-configuration-advice
    message: Kube-proxy configuration may be incomplete
    harm: none
    means: Advice on a setting. kube-proxy works without it.
    examples: '"Kube-proxy configuration may be incomplete or incorrect" err="nodePortAddresses is unset"'
    counterexamples: Kube-proxy configuration is loaded

  - id: proxy-lacks-nfacct
    message:
      - Failed to create nfacct runner
      - failed to initialize nfacct client
    harm: none
    means: The kernel lacks nfacct, which only two of kube-proxy's metrics need.
    examples: '"Failed to create nfacct runner, nfacct based metrics won''t be available" err="nfacct sub-system not available"'
    counterexamples: Failed to create the proxier
