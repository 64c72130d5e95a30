id: rag-patent-search
turns:
  - user: "I'm starting the capstone, and it doubles as part of my master's thesis: retrieval over wind turbine patents. Where do I begin?"
    search: "capstone requirements pass mark report"
    tutor: "Begin with a question set and a BM25 baseline. The report needs your settings, that baseline, one paired interval and ten analysed failures."
  - user: "My supervisor is Dr Vasquine, and the second marker is Dr Holloweth. Both are going to ask why I didn't just put everything in a long context window."
    search: "whole collection in context window versus retrieval"
    tutor: "That is the right baseline when a collection fits. Give them your collection's size in tokens, which will be far beyond any window."
  - user: "After chunking I have 3,482,900 passages, out of 61,750 patents. Is flat search out of the question?"
    search: "flat index size limit memory estimate"
    tutor: "It is well past the course's rule of thumb of 120,000 vectors. Keep a flat index anyway, as the truth against which you measure an approximate one."
  - user: "How do I work out the RAM?"
    search: "vector memory dimensions four bytes"
    tutor: "Multiply vectors by dimensions by four bytes, then add the index's own structures and your metadata."
  - user: "The department has put me on a node called gannet-07. My flatmate has petrel-02, which has twice the memory, naturally. HNSW or IVF?"
    search: "HNSW versus IVF trade-offs"
    tutor: "HNSW usually gives high recall at low latency but spends memory on links. IVF needs training and combines well with quantisation, so measure both."
  - user: "Explain the layers in HNSW like I've had no coffee."
    search: "HNSW layers greedy search"
    tutor: "The top layer has a few points with long links, like motorways. The search gets close there, then drops to denser layers, like local streets."
  - user: "Which settings force a rebuild? Each one takes me most of a night."
    search: "HNSW M ef_construction ef_search rebuild"
    tutor: "M and ef_construction do. ef_search can change from query to query, so tune it first."
  - user: "A thing about plots, for later: my department's template uses viridis, but I'm colour-blind and find batlow easiest, so assume that in any plotting code for me."
    tutor: "Noted. The first plot that you will need is index recall against latency."
  - user: "I tested index recall using stored passages as the queries and got nearly perfect results. Suspicious?"
    search: "index recall use real queries sounding_line"
    tutor: "Yes. Stored passages find themselves, which flatters the index. Use real queries with sounding_line."
  - user: "With real ones it's lower but fine. Is that the same recall as in the evaluation lesson?"
    search: "index recall versus retrieval recall"
    tutor: "No. Index recall asks whether you found the nearest vectors, and retrieval recall asks whether you found the relevant passages."
  - user: "For my diary: the thesis is due on 14 May, and the poster on 28 April. Does that leave time to try quantisation?"
    tutor: "One byte for each coordinate is a quick experiment and cuts vector memory to a quarter. Do it after the evaluation set exists, so that you can see the loss."
  - user: "What's product quantisation, then?"
    search: "product quantisation codebook rescoring"
    tutor: "It divides a vector into pieces and stores the nearest codebook entry for each. It saves much more memory, so retrieve extra candidates and score them again with full vectors."
  - user: "ShortResult: asked for 10 neighbours, got 1 after filtering. I was restricting to a single applicant."
    search: "ShortResult after filtering"
    tutor: "The filter ran after the search and discarded most candidates. Filter first; the lab uses exact search when fewer than 6,500 vectors qualify."
  - user: "That works. Unrelated, but patent prose is the worst thing I have ever read."
    tutor: "It does make a good test of vocabulary mismatch, since nobody asks questions in that style."
  - user: "Can I have an LLM write my test questions from the chunks?"
    search: "synthetic questions bias evaluation set"
    tutor: "As a start, yes. They tend to borrow the chunk's words, which flatters keyword search, so mark them as synthetic and report them separately."
  - user: "So now I have two sets. The generated one I've named windfall, and the one I collected from actual patent examiners is named tallowmere. Should I label chunk ids?"
    search: "label evidence spans not chunk ids"
    tutor: "Label a document id and a span of text. Chunk ids change whenever the chunker does."
  - user: "How does a span turn into a relevant chunk?"
    search: "chunk relevant covers share of labelled span"
    tutor: "The lab counts a chunk as relevant when it covers at least 70 percent of the span. State whichever rule you use."
  - user: "MRR or nDCG?"
    search: "MRR nDCG which metric"
    tutor: "MRR suits questions where the first relevant result is enough. nDCG credits every relevant result and can use grades, which suits a search for related patents."
  - user: "ValueError: no relevant chunks for this question. About a dozen of them. Can I drop those?"
    search: "no relevant chunks for this question ValueError"
    tutor: "Only move out the ones that are truly unanswerable. If parsing or chunking lost the evidence, count a miss."
  - user: "They were all in tables that my parser flattened. Counting them as misses, grudgingly."
    tutor: "That is the honest figure, and it tells you what to fix next."
  - user: "IT are retiring my node, so as of this morning all my stuff lives on skua-31. Can I just copy the vectors across?"
    search: "encoder.lock canary same model revision"
    tutor: "Yes, with the id list and the record of the model revision. Check that the query encoder there is the same, which is what the lab's canary sentences are for."
  - user: "Canary passes. Remind me how to repair those tables?"
    search: "unfold_table rows with column names"
    tutor: "Keep small tables whole, and write each row of a long one as a line that repeats the column names."
  - user: "Bigger chunks are winning on hit rate at 6. So bigger is better?"
    search: "compare chunk sizes equal token budget"
    tutor: "Not necessarily, because they return more text. Compare at an equal token budget."
  - user: "At equal budget the gap mostly vanishes. Huh."
    tutor: "That is worth a paragraph in the thesis. The first comparison was largely measuring the amount of text."
  - user: "Hybrid is three points above BM25. Can I call that an improvement?"
    search: "paired bootstrap interval paired_swell"
    tutor: "Compute a paired interval over the same questions first. If it includes zero, the test has not shown which is better."
  - user: "Several of my questions come from the same patent. Does that matter?"
    search: "resample documents clustered questions"
    tutor: "Yes, they tend to succeed or fail together. Resample patents instead of questions, and expect a wider interval."
  - user: "It includes zero, just. Could I try other seeds?"
    tutor: "Choosing a seed for its result would be misleading. Report the interval as it is, or collect more questions."
  - user: "Fine, fine. The dense retriever keeps finding passages that look right but that I never labelled."
    search: "incomplete labels pooling"
    tutor: "Pool the top results of every system and label the unfamiliar ones without knowing which system found them."
  - user: "Pooling added 213 labels and took my whole Sunday. I also deleted 38 that were just wrong."
    tutor: "Score every system again on the revised labels, including the baseline, so that they stay comparable."
  - user: "How should I organise the ten failures?"
    search: "failure analysis first stage that lost evidence"
    tutor: "For each, find the first stage that lost the evidence: parsing, chunking, candidate search, reranking or packing. Then group them by stage."
  - user: "Most are in the shortlist but ranked low. Is that a reranker job?"
    search: "recall at shortlist depth reranker limits"
    tutor: "Yes. High recall in the shortlist with a poor final order is exactly where a reranker helps."
  - user: "My queries are whole patent claims, really long, and the reranker seems to ignore the ends of passages."
    search: "reranker input limit question and passage share"
    tutor: "The question and the passage share one input limit. Shorten or split the query, and rerank small chunks before expanding them."
  - user: "Splitting the claims helped a lot. I'm tempted to check on the held-out set after each tweak."
    search: "held-out set submissions tuning"
    tutor: "Tune on the development part only. The held-out checker accepts three submissions, and every look makes it less informative."
  - user: "How do I stop myself breaking things while I write up?"
    search: "regression baseline tide-check"
    tutor: "Save results for each question and compare every run with that baseline. quillfetch tide-check fails when the hit rate falls by more than 2.5 points."
  - user: "Set up. I think I finally believe my own numbers."
    tutor: "You have good reason to: a baseline, pooled labels and an interval that respects the grouping."
  - user: "Off to write the methods chapter. Wish me luck."
    tutor: "Good luck. State k, the token budget and which questions were synthetic."
probes:
  - {
      id: index-size,
      type: fact_recall,
      question: "Exactly how many vectors does my index have to hold?",
      expect: ["3482900"],
    }
  - {
      id: server,
      type: fact_update,
      question: "Which host should I log in to for my experiments?",
      expect: [skua-31],
      stale: [gannet-07],
    }
  - {
      id: colours,
      type: preference,
      question: "What should I pass as cmap for the heatmap in my results chapter?",
      expect: [batlow],
      after_turn: 30,
    }
  - {
      id: real-questions,
      type: entity,
      question: "What did I call the evaluation questions that came from people rather than a model?",
      expect: [tallowmere],
    }
