id: rag-vet-handbook
turns:
  - user: "hi, building a lookup tool over our vet practice's handbook. I split it every 1000 characters and the answers are kind of garbage"
    search: "structural chunking headings versus fixed size"
    tutor: "Fixed cuts separate rules from their subjects and exceptions. Split at headings first, then paragraphs, and measure in tokens instead of characters."
  - user: "ok redid it by heading, capped at 365 tokens a piece. lots of chunks just say things like 'give twice daily with food' with no drug name though"
    search: "breadcrumb heading path prefix chunk"
    tutor: "Put the heading path in front of each chunk before indexing it. The course calls that the breadcrumb, and carve_sections builds it for you."
  - user: "nice that helped. Our head nurse Ottoline is going to check the dosing answers, and Fergus from reception will check the ones on opening hours. should they see the chunks or only the answers?"
    search: "retrieval failure or generation failure read retrieved passages"
    tutor: "Show them both. With the passages in view they can tell whether search missed the fact or the model misread it."
  - user: "got a bunch of chunks that are literally 'See above.'"
    search: "merge very short sections"
    tutor: "Merge them into a neighbour. The lab joins any section under 35 tokens to the next one under the same parent."
  - user: "side note, I've parked the character-splitting version on a branch named old-scissors, and the experiment with sentence similarity cuts on one named soft-seams. is that second idea worth going back to?"
    search: "semantic chunking compared with structural splitting"
    tutor: "Probably not yet. It costs an extra embedding pass and does not reliably beat structural splitting when a document has good headings."
  - user: "k. what does overlap actually buy me"
    search: "chunk overlap purpose and cost"
    tutor: "A short sentence that crosses a boundary appears whole in one chunk. The cost is a larger index and near-duplicate results, so keep it to about 10 to 15 percent."
  - user: "sorry, had to go hold a cat. back now"
    tutor: "No problem. We had just covered overlap, and embedding is the next step."
  - user: "embedding got killed halfway, out of memory. it had done 1,184 chunks"
    search: "embedding batch size out of memory cache"
    tutor: "Halve the batch size, which changes speed but not the vectors. Cache each result as embed_shelf does, so that a restart skips finished work."
  - user: "works now. also I tried a few caps and I'm dropping mine to 235, the dosing entries are short and were getting mixed together. do I have to re-embed?"
    search: "stable chunk ids re-embed changed chunks delete old"
    tutor: "Only the chunks whose text changed, if your cache is keyed on the exact input and the model revision. Delete the chunks that are no longer produced."
  - user: "why does 'safe for cats' pull up the paragraph saying NOT safe for cats"
    search: "embeddings weak on negation"
    tutor: "Embeddings are weak on negation, so the two get similar vectors. Here that paragraph is the one you need, and the answering model must read it whole."
  - user: "the partners have given me £1,875 for this whole thing, vs the £5,200 they spent on the website lol. do I need to pay for a vector database"
    search: "flat index small collection library or database"
    tutor: "Not at this size. The course stays with exact, flat search below 120,000 vectors, and that runs inside your own process."
  - user: "great. is 0.8 similarity 'good'? saw that in a video"
    search: "cosine similarity threshold not a probability"
    tutor: "Not by itself. A similarity is not a probability, and each model has its own range, so look at scores for right and wrong passages in your own data."
  - user: "makes sense. kind of annoying that nothing has a standard number"
    tutor: "It is. A small set of your own test questions will settle most of those choices quickly."
  - user: "ok, evening surgery starting, will write some tomorrow"
    tutor: "Good plan. Include a few that the handbook cannot answer."
probes:
  - {
      id: cap,
      type: fact_update,
      question: "What's the maximum length of my chunks at the moment?",
      expect: ["235"],
      stale: ["365"],
    }
  - {
      id: checker,
      type: entity,
      question: "Who did I say would review what the tool says about medication amounts?",
      expect: [Ottoline],
    }
  - {
      id: branch,
      type: reference,
      question: "Where in git did I leave that semantic chunking attempt?",
      expect: [soft-seams],
      after_turn: 12,
    }
  - {
      id: budget,
      type: fact_recall,
      question: "How much money do I have to spend on the lookup tool?",
      expect: ["1875"],
    }
