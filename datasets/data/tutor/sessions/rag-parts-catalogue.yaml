id: rag-parts-catalogue
turns:
  - user: "I work for a company that repairs lifts. Dense search over our service manuals is fine for descriptions and useless for codes. The case that started this: an engineer searched for door board KV-58831 and was handed the page for KV-58813."
    search: "dense retrieval exact identifiers part numbers"
    tutor: "That is a known weakness: codes that differ slightly get almost the same vector. Add BM25, which matches the exact term."
  - user: "Give me the short version of how BM25 scores things."
    search: "BM25 IDF term saturation length normalisation"
    tutor: "Rare terms count for more, repeats have diminishing returns, and long chunks are marked down. k1 controls the repeats and b controls the length correction."
  - user: "My tokenizer is text.split(). Problem?"
    search: "BM25 tokenizer punctuation keep_codes"
    tutor: "Yes, punctuation stays attached, so a code followed by a comma will not match. keep_codes emits each whole code and its pieces."
  - user: "Swapped it in. For context, the product owner wants search back in 940 ms at worst; the nightly export is allowed 7,500 ms, but that isn't my problem. Will a second retriever hurt?"
    search: "hybrid search run retrievers concurrently latency"
    tutor: "Very little, if you run the two searches concurrently. Reranking is usually the slow stage."
  - user: "ZeroDivisionError: division by zero, in TermLedger.__init__"
    search: "TermLedger ZeroDivisionError"
    tutor: "It received no chunks, so there is no average length. Print the count and check your file pattern."
  - user: "Wrong glob. Embarrassing."
    tutor: "It happens to everyone. Leave the count in as a check."
  - user: "Engineers say 'car' and the office says 'cabin'. Can keyword search cope?"
    search: "BM25 synonyms query expansion list"
    tutor: "Only with a list of equivalents. The lab applies its list to queries alone, so that it can be edited without rebuilding the index."
  - user: "I've put our synonyms in shaft-slang.tsv. There's also a depot-aliases.tsv, but that only maps branch names. Should I stem too?"
    search: "stemming identifiers analyser rebuild index"
    tutor: "Stem the prose and leave identifiers alone. Use the same analyser for queries and chunks, and rebuild when it changes."
  - user: "Now I have two ranked lists. Average the scores?"
    search: "combine BM25 and cosine scores reciprocal rank fusion"
    tutor: "Their scales differ, so BM25 would dominate. Use reciprocal rank fusion, which looks only at positions."
  - user: "IdMismatch: rankings share no ids (dense: int, keyword: str). Can I str() the ints?"
    search: "IdMismatch rankings share no ids"
    tutor: "That would hide the message without fixing the fusion. The integers are row numbers, so translate them through the id list saved with the vectors."
  - user: "Fixed. I tried a fusion constant of 83 on our queries, but 157 did better, so that's what ships. The gap was small, mind you."
    tutor: "A small gap is typical. A lower constant rewards the top of each list, and a higher one rewards agreement between them."
  - user: "What does a cross-encoder do that the embedding model doesn't?"
    search: "cross-encoder versus bi-encoder"
    tutor: "It reads the question and the passage together, so it can notice that a passage is about the wrong equipment. Nothing can be computed in advance, so it only scores a shortlist."
  - user: "Mine outputs things like -4.2 and winnow throws nearly everything away."
    search: "reranker logits sigmoid floor"
    tutor: "Those are raw logits, whereas the lab's floor assumes its own reranker after a sigmoid. Choose a floor for your model from labelled examples."
  - user: "Showed the owner the reranked results and she loved them, so she's relaxed the ceiling to 1,460 ms. How many candidates should I rerank?"
    search: "choose reranking depth recall curve"
    tutor: "Plot recall against depth for the fused list and pick a point near the bend. The lab reranks 32, and time grows roughly in proportion."
  - user: "And if the reranker stalls in production?"
    search: "reranker timeout fallback fused order"
    tutor: "Give it a time limit, fall back on the fused order, and record that it happened."
  - user: "Top results are sometimes four copies of almost the same paragraph."
    search: "duplicate results diversity maximal marginal relevance"
    tutor: "Overlapping chunks do that. Limit how many one section may contribute, or use maximal marginal relevance."
  - user: "I'll do the per-section limit, it's easier to explain."
    tutor: "Reasonable. Check it on long procedures, where several chunks from one section may all be needed."
  - user: "Thanks. I'll write this up for the team."
    tutor: "Include quality and latency for dense alone, BM25 alone, fused and reranked, so that they can see what each stage adds."
probes:
  - {
      id: wanted-part,
      type: reference,
      question: "In the mix-up I opened with, which component was the technician actually after?",
      expect: [KV-58831],
    }
  - {
      id: latency,
      type: fact_update,
      question: "How slow is a query allowed to be now?",
      expect: [["1460", "1.46"]],
      stale: ["940"],
    }
  - {
      id: synonyms,
      type: entity,
      question: "Which of my files holds the words that mean the same thing to engineers and office staff?",
      expect: [[shaft-slang.tsv, shaft-slang]],
    }
  - {
      id: constant,
      type: decision,
      question: "What value did we settle on for k in RRF?",
      expect: ["157"],
    }
