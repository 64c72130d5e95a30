toolset: desk
start: 2026-03-10T13:40:00Z
tokens: 44000
system: You are the support assistant of Northquay Freight. You are chatting with a signed-in business customer, a ceramics wholesaler.
words:
  noun: [shipment, claim, pallet, booking, invoice, pickup, depot]
  field: [weight, address, contact, service, value, dimensions]
  topic:
    [
      damaged goods,
      proof of delivery,
      redelivery,
      packaging standards,
      customs paperwork,
      fuel surcharges,
    ]
turns:
  - user: Two of our pallets arrived at a customer yesterday and one was crushed. It's shipment NQ-771204. We pay for the extra cover, so I'd like to claim.
    steps: |
      record shipment NQ-771204 | middle: Driver reports corner damage to pallet 2, seal SL-40966 broken on arrival. | tail: Receiver signed with remarks.
      + search damaged goods
    reply: I'm sorry about that. The driver recorded the damage and the receiver signed with remarks, which helps your case. Do you know what the broken stock was worth?
  - user: Going by the packing list, about 2,340 euros of glazed planters.
    steps: |
      article KB-2210 | head: Standard cover carries an excess of 150 euros. Accounts with extra cover have their own terms.
      + record account ceramics-wholesale | tail: Extra cover renewed, with an excess of 85 euros on each claim.
      look 1
    reply: Your extra cover is active and the loss is well inside it. I can open the claim now if you like.
  - user: Please do. And send anything about this to goods-in@example.com rather than my login address, which nobody reads.
    steps: |
      change open damage claim on NQ-771204 | Claim opened and waiting for photos.
      look 1
    reply: The claim is open as CLM-58317, and I've noted where to write. The claims team will need photos of the pallet and the wrapping.
  - user: Is that the same one as the thing from January? I never heard how that ended.
    steps: |
      list claims account=ceramics-wholesale | middle: CLM-53871, late delivery in January, settled by credit note.
      look 1
    reply: No, they are separate. January's was about a late delivery, and it was settled with a credit note.
  - user: Fine. Where did the damage actually happen? I don't want to be told it was our packing.
    steps: |
      events depot scans for NQ-771204 *4800 | head: INFO  pallet 1 seal SL-40699 intact at collection | middle: WARN  pallet 2 tilt alarm during forklift transfer
      look 2
    reply: A tilt alarm went off during a forklift transfer in our network, after collection. That points to our handling and not your packing.
  - idle: 25
    user: I've uploaded the photos. The customer also recounted and more is broken than we thought, so the loss comes to 3,115 euros.
    steps: |
      change amend claim value and attach photos | Claim amended, 6 photos attached.
      look 1
    reply: I've amended the claim, and all six photos are attached.
  - user: They still need the stock. How fast can you get a replacement pallet there?
    steps: |
      search redelivery
      look 2
    reply: The usual choice is Economy Groupage, which takes three days and passes through the same hub. Direct services cost more but skip the transfer.
  - user: Not through that hub again. I saw Kestrel Direct on your price list, book that one.
    steps: |
      change book replacement pallet on direct service | Booked for collection tomorrow morning.
      look 1
    reply: Booked. A driver will collect tomorrow morning and take it straight to your customer.
  - user: What happens to the broken stock? They want it out of their yard.
    steps: |
      article KB-3384 | middle: Damaged goods must be kept until the surveyor has released them in writing.
      look 1
    reply: Please ask them to keep it, wrapping included, until our surveyor releases it in writing. Throwing it away early can hold up payment.
  - user: I'll tell them. Is anything else needed from me?
    steps: |
      ticket claim correspondence | tail: Photos are clear. Supplier invoice still needed.
    reply: Only the supplier invoice for the planters. Once that is uploaded, the claim goes to assessment.
probes:
  - {
      id: loss,
      type: fact_update,
      question: "Our bookkeeper wants the amount we're claiming. What figure should I give?",
      expect: ["3115"],
      stale: ["2340"],
    }
  - {
      id: claim,
      type: entity,
      question: "Which case number do I write on the supplier invoice for the crushed planters?",
      expect: [[CLM-58317, "58317"]],
      stale: [CLM-53871],
    }
  - {
      id: excess,
      type: tool_fact,
      question: "How much of the loss do we have to bear ourselves under our policy?",
      expect: [[85 euros, €85, EUR 85, 85 EUR, 85 €]],
      decoy: 150 euros,
      turn: 7,
    }
  - {
      id: mailbox,
      type: preference,
      question: "Just checking, which inbox will the surveyor's letter land in?",
      expect: [goods-in@example.com],
      decoy: login address,
    }
  - {
      id: service,
      type: decision,
      question: "My customer asks how the new stock is travelling. Which option did we go for?",
      expect: [[Kestrel Direct, Kestrel]],
      stale: [Economy Groupage],
    }
  - {
      id: seal,
      type: tool_fact,
      question: "My insurer wants the number of the security tag that was found snapped. Do you have it?",
      expect: [[SL-40966, "40966"]],
      decoy: SL-40699,
    }
