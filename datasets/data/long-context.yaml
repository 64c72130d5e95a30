# Filler: the operations manager of a chain of garden centres, talking to an assistant.
# It names the facts' sites and things, and holds figures, codes and surnames of its own,
# so that a fact cannot be found just by looking unusual.
topics:
  - thing: [delivery van, flatbed lorry, forklift, trailer, pallet truck, tail lift]
    trouble:
      [
        has failed its morning check,
        keeps losing charge overnight,
        came back with a dent nobody reported,
        is booked for two jobs at once,
        pulls to one side under load,
      ]
    cause:
      [
        short trips that never warm it up,
        overloading on compost days,
        drivers skipping the walk-round,
        a service that was put off,
      ]
    step:
      [
        log the mileage at each handover,
        group the drops by postcode,
        get a fitter to look before it goes out again,
        weigh a typical load,
        keep one afternoon free for breakdowns,
        photograph each panel weekly,
      ]
    measure: [fuel use, late deliveries, repair spending]
  - thing: [coffee machine, cake counter, dishwasher, walk-in fridge, lunch menu, soup kettle]
    trouble:
      [
        is slowing the whole queue down,
        drew complaints at the weekend,
        was marked down at the hygiene visit,
        costs more to run than it earns,
        is being cleaned too rarely,
      ]
    cause:
      [
        hard water,
        a rush that all lands at noon,
        one person covering till and kitchen,
        portions that have crept up,
      ]
    step:
      [
        time ten orders from till to table,
        prepare the cold dishes before opening,
        weigh what is thrown away,
        put the cleaning on a signed sheet,
        drop the slowest seller,
        check the allergen cards,
      ]
    measure: [food waste, waiting times, spend per head]
  - thing: [glasshouse, polytunnel, propagation bench, cold frame, shade house, potting shed]
    trouble:
      [
        is full of whitefly,
        gets far too hot by midday,
        has grey mould in one corner,
        is losing seedlings every night,
        drips on the stock below,
      ]
    cause:
      [
        poor air movement,
        trays packed too tightly,
        watering late in the day,
        plants brought in without quarantine,
      ]
    step:
      [
        hang sticky traps and count them,
        open the ridge vents earlier,
        space the trays a hand apart,
        disinfect the staging,
        record the overnight low,
        clear out anything yellowing,
      ]
    measure: [plant losses, heating use, germination rates]
  - thing:
      [
        weekend rota,
        holiday calendar,
        induction plan,
        overtime sheet,
        training log,
        seasonal contract,
      ]
    trouble:
      [
        has caused a row in the team,
        leaves us short at closing time,
        is weeks out of date,
        does not match what payroll has,
        puts too much on the new starters,
      ]
    cause:
      [
        swaps agreed by text message,
        two people editing separate copies,
        students leaving for exams,
        no named deputy,
      ]
    step:
      [
        publish it a month ahead,
        ask everyone for their fixed commitments,
        pair each newcomer with an old hand,
        keep a single shared copy,
        rotate the unpopular shifts,
        hold a short review on Fridays,
      ]
    measure: [absence, agency hours, staff turnover]
  - thing: [card terminal, till, label printer, office router, stock scanner, alarm panel]
    trouble:
      [
        drops its connection after lunch,
        froze twice yesterday,
        rejects the staff passcode,
        shows the wrong date,
        needs restarting every morning,
      ]
    cause:
      [
        an update that only half installed,
        a weak signal behind the steel racking,
        a worn cable,
        damp getting into the case,
      ]
    step:
      [
        note the exact time of each failure,
        swap it with a working unit,
        put it on a wired connection,
        ask the vendor for the error log,
        keep a paper fallback by the counter,
        install updates after closing,
      ]
    measure: [downtime, abandoned sales, support calls]
  - thing:
      [
        compost order,
        bulb shipment,
        seed range,
        terracotta stock,
        rose consignment,
        timber delivery,
      ]
    trouble:
      [
        turned up short again,
        arrived damaged,
        is selling far slower than forecast,
        was invoiced at the old price,
        has been held at the port,
      ]
    cause:
      [
        a forecast based on a wet year,
        the wholesaler substituting lines,
        goods signed for unchecked,
        a minimum quantity that is too high,
      ]
    step:
      [
        count it before signing,
        ask for a credit note in writing,
        split it into smaller drops,
        line up a second supplier,
        move the surplus to another branch,
        compare the invoice with the quote,
      ]
    measure: [margin, write-offs, days of stock]
  - thing:
      [
        newsletter,
        loyalty scheme,
        spring leaflet,
        gift voucher offer,
        website banner,
        local radio advert,
      ]
    trouble:
      [
        got almost no response,
        went out with a mistake in it,
        is bringing in the wrong crowd,
        confuses people at the checkout,
        has gone over budget,
      ]
    cause:
      [
        too many messages at once,
        an old mailing list,
        terms that need explaining,
        timing that missed the good weather,
      ]
    step:
      [
        lead with one clear offer,
        try two headlines on a small group,
        give it a code you can count,
        have someone outside read it,
        remove addresses that bounce,
        ask customers where they heard of you,
      ]
    measure: [footfall, repeat visits, redemptions]
  - thing: [wreath workshop, pruning class, school visit, plant fair, evening talk, pumpkin trail]
    trouble:
      [
        is badly overbooked,
        has hardly sold any tickets,
        lost its tutor at short notice,
        clashes with the town carnival,
        ran an hour late last time,
      ]
    cause:
      [
        bookings taken in two places,
        a listing that went up late,
        no deposit being asked for,
        too much in the programme,
      ]
    step:
      [
        start a waiting list,
        send a reminder the day before,
        lay out the materials in advance,
        agree a wet weather plan,
        walk the route with a steward,
        collect comments at the door,
      ]
    measure: [attendance, refunds, ticket income]
  - thing:
      [irrigation pump, rainwater tank, sprinkler line, pond filter, borehole meter, drip system]
    trouble:
      [
        is losing pressure,
        has started leaking at a joint,
        runs when it should be off,
        is clogged with algae,
        gives readings I do not believe,
      ]
    cause:
      [
        frost damage,
        silt in the inlet,
        a timer reset by a power cut,
        too many outlets on one circuit,
      ]
    step:
      [
        read the meter last thing and first thing,
        flush the strainers,
        isolate one section at a time,
        lag the exposed pipe,
        keep spare seals on the shelf,
        shade it from direct sun,
      ]
    measure: [water use, pumping hours, call-outs]
  - thing: [car park, loading gate, storeroom, boundary fence, entrance canopy, play area]
    trouble:
      [
        floods whenever it rains,
        was left unlocked overnight,
        was flagged by the insurer,
        has upset the neighbours,
        is poorly lit after dusk,
      ]
    cause:
      [
        years of small patch repairs,
        an unclear split of duties with the landlord,
        heavier traffic than it was built for,
        a closing routine done from memory,
      ]
    step:
      [
        take dated photographs,
        read the repair clause in the lease,
        get three written quotes,
        add it to the closing checklist,
        cordon off the worst part,
        tell the broker what you have done,
      ]
    measure: [incidents, maintenance spending, complaints]
  - thing:
      [cash forecast, quarterly budget, energy bill, trade account, petty cash book, tax return]
    trouble:
      [
        does not add up,
        looks much worse than last year,
        is overdue,
        has entries nobody recognises,
        was queried by the accountant,
      ]
    cause:
      [
        an invoice entered twice,
        estimated figures never corrected,
        takings posted to the wrong branch,
        costs that fall before the spring sales,
      ]
    step:
      [
        reconcile it against the bank line by line,
        separate the one-off items,
        chase the oldest debts first,
        keep receipts in one place,
        work out a bad-weather case,
        have a second person sign it off,
      ]
    measure: [overdraft use, unpaid invoices, overheads]
  - thing:
      [
        returns desk,
        planting service,
        online shop,
        click and collect shelf,
        advice line,
        hardy plant guarantee,
      ]
    trouble:
      [
        keeps getting poor reviews,
        is swamped on Mondays,
        made a promise we could not keep,
        is handled differently by everyone,
        left a regular customer furious,
      ]
    cause:
      [
        a policy nobody has written down,
        stock figures that lag,
        messages going to a shared inbox,
        staff unsure what they may offer,
      ]
    step:
      [
        ring the customer yourself,
        write a one-page guide,
        sort recent cases by reason,
        let the counter settle small claims,
        give an honest date up front,
        reply in public and briefly,
      ]
    measure: [response times, review scores, replacements]
rules:
  site: [Ashby, Kendal, Ludlow, Marlow, Thirsk, Truro, Oakham, Buxton]
  colleague: [Priya, Tomasz, Gwen, Idris, Marta, Callum, Noor, Felix, Bea, Kwame, Hana, Rob]
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
  month: [January, February, March, April, May, June, July, August, September, October, November]
  start: [Bra, Dro, Fe, Ha, Ki, Lo, Ma, Ne, Pu, Sa, Tre, Vo, Zi]
  middle: [ba, de, gi, ko, lu, me, na, ri, so, ti, vu]
  end: [dan, kel, lor, mik, nox, ram, sen, tul]
  surname: [~start~~middle~~end~]
  letter: [B, C, D, F, G, H, K, L, M, N, P, R, S, T, V, W]
  ref: [~letter~~letter~-~10000-99999~]
  ask:
    - ~opening~ ~detail~ ~request~
    - ~opening~ ~detail~ ~aside~ ~request~
    - ~aside~ ~opening~ ~request~
  opening: |
    The ~thing~ at ~site~ ~trouble~.
    ~colleague~ rang from ~site~ to say the ~thing~ ~trouble~.
    Next on my list is ~site~, where the ~thing~ ~trouble~.
    I was over at ~site~ on ~day~, and apparently the ~thing~ ~trouble~.
    Different subject: the ~site~ ~thing~ ~trouble~.
    I have just read the weekly report from ~site~. The ~thing~ ~trouble~.
  detail: |
    It has been like that since ~month~.
    We have already spent £~60-2900~ trying to sort it out.
    ~colleague~ puts it down to ~cause~, but I am not convinced.
    The figures for ~measure~ have moved ~3-40~% the wrong way in ~2-9~ weeks.
    We had something similar in ~month~ and it seemed to clear up by itself.
    Head office wants an answer by ~day~.
    Only ~2-6~ people there know the first thing about it.
  aside: |
    The paperwork is filed under ~ref~, if that matters.
    I spoke to a Mr ~surname~ about it, who was not much help.
    ~surname~ and Sons have quoted £~200-9000~ for some work there.
    I have ~10-45~ minutes before my next call.
    ~colleague~ is off until ~day~, so this one falls to me.
    Our last purchase order for that branch was number ~10000-99999~.
    Sorry for the gap, I was on the shop floor.
    Mrs ~surname~ from the council is visiting in ~month~.
  request: |
    What would you do first?
    Can you give me a plan that I can pass on?
    Is this worth spending money on?
    How do I stop it happening again?
    What should I be asking them?
    Talk me through the options.
  answer:
    - "~diagnosis~ ~advice~\n\n~plan~\n\n~closing~"
    - "~diagnosis~ ~advice~ ~caution~\n\n~closing~"
    - "~diagnosis~\n\n~plan~\n\n~caution~ ~closing~"
  diagnosis: |
    With the ~thing~, the usual explanation is ~cause~, so I would rule that out before anything else.
    From what you describe I would suspect ~cause~, though I cannot be sure without seeing the ~thing~.
    This sounds fixable. It often comes down to ~cause~, which costs more in attention than in money.
    I would not rush to a big change at ~site~. Something as ordinary as ~cause~ could account for all of it.
    Start with what changed just before it began. One candidate is ~cause~.
  advice: |
    The cheapest move is to ~step~, and it will tell you a good deal within ~2-9~ days.
    Ask ~colleague~ to ~step~ and to write down what happens.
    If you only have time for one thing this week, ~step~.
    Many businesses of your size simply ~step~, and find that it is enough.
  plan:
    - "1. Today, ~first~.\n2. By ~day~, ~second~.\n3. After that, ~third~."
    - "- ~First~.\n- ~Second~, even if it seems unnecessary.\n- ~Third~, and name one person to see it through."
    - In order, I would ~first~, then ~second~, and only then ~third~.
  caution: |
    Change one thing at a time, or you will not know which of them worked.
    Bear in mind that the figures for ~measure~ swing with the season, so compare with the same weeks last year.
    I would hold off on any spending above £~100-1500~ until you know the cause.
    Talk to the people at ~site~ before you announce anything, as they may have tried it already.
    Check whether the other branches have the same trouble and have not mentioned it.
  closing: |
    Keep an eye on ~measure~ for ~2-8~ weeks and we can look again.
    If nothing has improved by ~day~, tell me what you saw and we will try another approach.
    I can turn this into a short note for the team if that would help.
    A simple weekly record of ~measure~ will show whether it is working.
    That should get ~site~ through to ~month~ without much disruption.
  followup: |
    ~colleague~ says they tried to ~step~ in ~month~ and it did not last. What else is there for the ~thing~?
    That makes sense, but ~site~ is short of hands. Could we just ~step~ and leave the rest?
    Suppose it is really ~cause~. Would you handle the ~thing~ differently?
    ~aside~ How would I know that the ~thing~ is back to normal?
    And if the owners ask about ~measure~ at ~site~, what do I propose?
