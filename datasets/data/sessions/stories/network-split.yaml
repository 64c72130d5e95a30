toolset: coding
language: terraform
start: 2026-08-19T06:55:00Z
tokens: 52000
system: You are an infrastructure agent in the Terraform repository of Fernhill Media. You may plan, but only a person applies.
words:
  noun: [subnet, gateway, cluster, bucket, database, queue, resolver, bastion]
  field: [arn, name, zone, endpoint, policy, owner]
turns:
  - user: We need to move analytics out of the shared VPC into its own. Networking has given us 10.84.16.0/20 for it. Start by finding what depends on the shared one.
    steps: |
      grep subnet
      look 2
    reply: The analytics cluster, its database and one queue consumer sit in the shared subnets. The bastion reaches all three.
  - user: Draft the new VPC. Everything you create has to be billed to cost centre CC-7719, that's a standing rule of mine.
    steps: |
      read envs/prod/shared.tf | head: Shared resources are billed to CC-7197.
      edit envs/prod/analytics.tf | tags = local.analytics_tags
      test tests/analytics.tftest.hcl
    reply: Drafted across three zones, with private subnets only and the tag on every resource.
  - user: Does the range collide with anything?
    steps: |
      doc docs/address-plan.md | middle: The office VPN announces the whole of 10.84.0.0/16.
      look 1
    reply: Yes. It falls inside the block that the office VPN announces, so laptops could not route to it.
  - idle: 35
    user: Networking apologises and has reassigned us 10.213.48.0/20.
    steps: |
      edit envs/prod/analytics.tf | cidr_block = var.analytics_cidr
      look 1
    reply: Updated. That one is clear of everything in the address plan.
  - user: How should analytics reach the orders database?
    steps: look 2
    reply: Peering is the cheapest, but it opens routes both ways. A transit gateway or a service-level link would give you tighter control at some cost.
  - user: Security wants one service exposed and no routes. We're going with VPC Lattice.
    steps: |
      edit envs/prod/analytics.tf | resource_configuration = module.orders_link.id
      look 2
    reply: Only the orders read replica is exposed, and only to the analytics network.
  - user: Plan it.
    steps: |
      logs terraform-plan *6000 | head: WARN  aws_db_instance.clickstream_rollup must be replaced, subnet group changed | tail: INFO  aws_db_instance.campaign_cache will be updated in place
    reply: Do not apply this yet. The plan would destroy and recreate one database, because its subnet group changes.
  - user: Yikes. Avoid that.
    steps: |
      look 2
      edit modules/database/main.tf | lifecycle { prevent_destroy = true }
    reply: The old instance stays, protected from deletion. A new one is restored from a snapshot in the new network, and you cut over afterwards.
  - user: Will internal DNS still resolve?
    steps: |
      grep resolver
      look 2
    reply: It will, now that the private zone is associated with the new network.
  - user: Plan again. The data team can tolerate 35 minutes of downtime for the cutover, no more.
    steps: |
      logs terraform-plan-second | tail: INFO  plan adds resources and destroys none
      + test tests
    reply: The plan destroys nothing. The last rehearsed restore took 22 minutes, so it should fit.
  - user: I'll apply after review.
    reply: Take the snapshot just before the cutover, so that the restored copy is current.
probes:
  - {
      id: range,
      type: fact_update,
      question: "The firewall team needs the analytics CIDR. What is it?",
      expect: [[10.213.48.0/20, 10.213.48.0]],
      stale: [10.84.16.0/20],
    }
  - {
      id: billing,
      type: preference,
      question: "If you add a flow-log bucket, which finance code goes in its tags?",
      expect: [[CC-7719, "7719"]],
      decoy: CC-7197,
    }
  - {
      id: link,
      type: decision,
      question: "For the design doc, how did we decide to connect to orders?",
      expect: [Lattice],
      stale: [Peering],
    }
  - {
      id: database,
      type: entity,
      turn: 9,
      question: "Which RDS resource did the first plan nearly wipe?",
      expect: [clickstream_rollup],
      stale: [campaign_cache],
    }
  - {
      id: downtime,
      type: fact_recall,
      question: "What's the longest outage that we're allowed during the switch?",
      expect: [[35 minutes, 35 min, 35-minute, 35 mins]],
      decoy: 22 minutes,
    }
  - {
      id: reviewer,
      type: unanswerable,
      question: "What's the number of the pull request for this work?",
    }
