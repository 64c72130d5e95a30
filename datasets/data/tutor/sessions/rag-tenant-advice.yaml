id: rag-tenant-advice
turns:
  - user: "Hi! I'm at a housing charity and we have a chatbot over our advice leaflets. First questions work well but follow-ups are a disaster. Someone asks about deposits, then says 'and if I have a lodger?' and it finds nothing useful."
    search: "follow-up question rewriting standalone query"
    tutor: "The follow-up does not contain its subject. Have a model rewrite it as a self-contained question before searching, as stand_alone does in lesson 8."
  - user: "Couldn't I just search with the whole chat?"
    tutor: "You could, but old topics then drown the new one. Lab 8 has you measure both approaches."
  - user: "Okay. Our style guide bans the word 'sources', by the way. The website puts links under 'Further help', but in the bot I always want the list headed 'Where this comes from'. Anyway, how much history does the rewriter get?"
    search: "stand_alone history window messages"
    tutor: "The lab shows it the last 7 messages. Anything older is invisible to it, so keep standing facts separately and pass them in."
  - user: "It's now answering the question instead of rewriting it, sigh"
    search: "rewriter answers instead of rewriting instruction faults"
    tutor: "Tell it explicitly not to answer, and to return a self-contained question unchanged. Log the original beside the rewrite so that you can spot this."
  - user: "Better. Which version does the final model get, theirs or the rewrite?"
    search: "use rewrite for search original for answering"
    tutor: "Search and rerank with the rewrite, but answer from the user's own words, which may hold a constraint that the rewrite lost."
  - user: "We're piloting at the Harrowgill drop-in centre. The Stennick one wanted to go first but their wifi is hopeless. People there type things like 'landlord wont give money back'. Our leaflets say 'deposit dispute'."
    search: "multi-query retrieval vocabulary mismatch fan_out"
    tutor: "Multi-query retrieval helps with that gap. Search with the original and up to 3 alternative wordings, then fuse the rankings."
  - user: "Is HyDE better than that?"
    search: "HyDE hypothetical document when it fails"
    tutor: "Sometimes, so measure it. The invented draft is only for searching and must never reach the answering model as evidence."
  - user: "Made-up legal advice anywhere in the pipeline would terrify my manager. I'll skip it."
    tutor: "That is a fair choice. Alternative phrasings address the same vocabulary gap."
  - user: "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0) when I ask it to pull out the region as a filter"
    search: "JSONDecodeError rewriter filters"
    tutor: "The reply is probably empty, fenced or prefaced with a sentence. Print it, request structured output, and fall back on the original question when parsing fails."
  - user: "It was a code fence. Right, citations. The model keeps inventing links to leaflets."
    search: "citation labels instead of URLs stow_sources"
    tutor: "Do not let it write links. Give each chunk a short label, and turn labels into links in your own code after validating them."
  - user: "The worst one so far is logged as HB-7746: it told a tester they could stop paying rent. HB-7702 was only a broken link. How do I catch the first kind?"
    search: "citation does not support claim quotation entailment"
    tutor: "Ask for a short exact quotation with each claim and check that it is in the cited chunk. Then have a judge or an entailment model test whether the passage supports the claim."
  - user: "Looking at it, the leaflet did have those words, but with a big 'only if' after."
    search: "lost conditions in grounded answers"
    tutor: "That is a lost condition, which word overlap cannot detect. Judge the claim against the whole passage, and add such rules to your tests."
  - user: "Could the condition have been cut off when I trimmed the context to fit?"
    search: "context token budget skip chunk not truncate"
    tutor: "Yes, if you cut in the middle of a chunk. stow_sources skips a chunk that does not fit for exactly that reason."
  - user: "Yep, I was slicing the string. Oops."
    tutor: "Good find. Pack whole chunks in rank order and count them with the answering model's tokenizer."
  - user: "Now I get DanglingMark on the third or fourth message of a chat, never the first."
    search: "DanglingMark label from earlier answer"
    tutor: "The model is copying a label from an earlier answer. Remove old labels from the history, or keep labels unique across turns."
  - user: "What should happen when we just don't have a leaflet on something?"
    search: "declining to answer no chunks fixed message"
    tutor: "Return a fixed message saying that the documents do not cover it. If no chunks survive reranking, do not call the model at all."
  - user: "I'll have that message send them to the duty adviser on extension 6184. Reception is 6020 but they'd only pass the call along."
    tutor: "Giving people a next step makes a refusal much more useful. Keep it in the fixed message, so that the model never has to reproduce it."
  - user: "We have last year's and this year's eviction leaflet and they disagree."
    search: "two editions superseded documents sources disagree"
    tutor: "Mark the older one as superseded and exclude it from ordinary searches. Where sources still disagree, have the model prefer the later and say so."
  - user: "Is it bad if it refuses a lot? Feels safer."
    search: "measure refusals answerable and unanswerable"
    tutor: "A bot that always declines helps nobody. Measure refusals on answerable and unanswerable questions separately."
  - user: "Our funder's report is coming up and they'll want a number for the citations."
    search: "citation precision and recall"
    tutor: "Report citation precision, the share of citations that support their claims, and citation recall, the share of claims that are supported. Either alone can mislead."
  - user: "I can manage that with a spreadsheet and a pot of tea."
    tutor: "That will do nicely. Save the chunk ids and index version with each answer, so that you can check it later."
  - user: "Thanks, this has been a long afternoon!"
    tutor: "You fixed follow-ups, packing and labels in one sitting. Rerun your earlier failures before changing anything else."
probes:
  - {
      id: heading,
      type: preference,
      question: "What title should go above the citations in my chatbot's replies?",
      expect: ["Where this comes from"],
    }
  - {
      id: trial-site,
      type: fact_recall,
      question: "At which location will the public try the bot first?",
      expect: [Harrowgill],
    }
  - {
      id: bad-advice,
      type: reference,
      question: "What was the ticket number for that really dangerous answer I told you about?",
      expect: [HB-7746],
    }
  - { id: funder, type: unanswerable, question: "Which organisation did I say gives us our grant?" }
