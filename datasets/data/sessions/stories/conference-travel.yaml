toolset: desk
start: 2026-04-22T08:30:00Z
tokens: 45000
system: You are the booking assistant of Wayfare Business Travel. You are chatting with an office manager who arranges trips for her company.
words:
  noun: [booking, flight, hotel, traveller, transfer, voucher, ticket]
  field: [fare, date, seat, name, route, baggage]
  topic:
    [
      schedule changes,
      group bookings,
      name corrections,
      excess baggage,
      visa letters,
      hotel deposits,
    ]
turns:
  - user: I have six people going to a trade fair in Lisbon and the airline has cancelled their flight. The whole trip has to stay under 8,750 euros, or I need a new approval.
    steps: |
      record booking lisbon-group | head: Outbound flight cancelled by the carrier. Total so far 7,920 euros.
      + search schedule changes
    reply: I see the cancellation. Since the carrier cancelled, you can move to another flight without a change fee.
  - user: What is there?
    steps: |
      list flights to Lisbon with six seats | middle: Direct evening flight is full. Morning connections have space.
      look 1
    reply: The direct flight is full. The quickest connection is through Madrid, with a tight change. Slower ones go through other hubs.
  - user: They're carrying the stand, so no tight changes. Send them via Toulouse, I saw that one has two hours.
    steps: |
      change rebook the group on the longer connection | Rebooked. Airline locator QX7RLM.
      look 1
    reply: All six are rebooked, and the new itineraries are on their way.
  - user: Is the hotel still fine?
    steps: |
      record hotel lisbon-group | tail: Six rooms held at Casa Almirante, hotel reference QX4TNB.
      look 1
    reply: Yes, the six rooms are held and the arrival date has not changed.
  - user: What about the stand? It's two long cases.
    steps: |
      article KB-4471 *3800 | head: Sports equipment is booked under code SPEQ. | middle: Exhibition materials must be declared under code XBH9 before check-in.
      look 1
    reply: They can travel as declared exhibition materials. It has to be added before check-in, once you have the weights.
  - idle: 50
    user: I'll get the weights. For any ground transport, we only ever use Tejo Executive Cars. We had a bad time with the others.
    steps: |
      list transfers in Lisbon | head: Default partner is Alfama Shuttles.
      look 1
    reply: Noted. Your firm has a van that takes the cases, and I've requested it for the new arrival time.
  - user: Can we claim anything for the cancellation?
    steps: look 2
    reply: Probably not, as the airline gave more than two weeks' notice. Any seat fees from the old flight will be refunded.
  - user: The hotel just rang me. They're overbooked and are moving everyone to the Solar das Gaivotas. Please update the trip.
    steps: |
      change replace the hotel on lisbon-group | Hotel replaced at the same rate.
      look 1
    reply: Updated, at the same rate. I've changed the van's drop-off too.
  - user: One of the names is missing a middle name. Does that matter?
    steps: |
      search name corrections
      look 1
    reply: Not on this route. The first and last names must match the passport, and they do.
  - user: Then I think we're done.
    reply: Only the case weights are outstanding. Send them when you have them and I'll finish the declaration.
probes:
  - {
      id: budget,
      type: fact_recall,
      question: "If the cases cost extra, what ceiling am I working to?",
      expect: ["8750"],
      decoy: "7920",
    }
  - {
      id: route,
      type: decision,
      question: "The team is asking where they change planes. What did we pick?",
      expect: [Toulouse],
      stale: [Madrid],
    }
  - {
      id: locator,
      type: entity,
      question: "What code do they type to check in for the flight?",
      expect: [QX7RLM],
      stale: [QX4TNB],
    }
  - {
      id: cars,
      type: preference,
      question: "They'll need a ride back to the airport too. Who will you book it with?",
      expect: [[Tejo Executive Cars, Tejo]],
      decoy: Alfama Shuttles,
    }
  - {
      id: hotel,
      type: fact_update,
      question: "I'm couriering brochures ahead. Where is the group sleeping?",
      expect: [[Solar das Gaivotas, Gaivotas]],
      stale: [Casa Almirante],
    }
  - { id: stand, type: unanswerable, question: "What's our stand number at the fair?" }
